"""Pair the objects of two problems that differ, so that few differences are left to list. This proves nothing."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from llmp.pddl.comparison.parts import Tree

_UNKNOWN = "*"


def by_name(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """The same names first, then those that differ only in their punctuation."""
    ours, theirs = list(ours), set(theirs)
    pairs = {name: name for name in ours if name in theirs}
    plain = {re.sub(r"[\W_]", "", name): name for name in sorted(theirs - pairs.keys())}
    for name in ours:
        if name not in pairs and (other := plain.pop(re.sub(r"[\W_]", "", name), None)):
            pairs[name] = other
    return pairs


def by_role(ours: Sequence[Tree], theirs: Sequence[Tree], known: Mapping[str, str], deadline: float) -> dict[str, str]:
    """Extends the pairs, always with objects whose parts are most alike, given those that are paired so far."""
    pairs = dict(known)
    while time.monotonic() < deadline:
        left, right = _roles(ours, pairs), _roles(theirs, {name: name for name in pairs.values()})
        holders = defaultdict(list)
        for name, roles in right.items():
            for role, times in roles.items():
                holders[role].append((name, times))
        ranked = []
        for name, roles in left.items():
            if time.monotonic() > deadline:
                return pairs
            # A role that few objects have says more.
            shared: dict[str, float] = defaultdict(float)
            for role, times in roles.items():
                for other, other_times in holders[role]:
                    shared[other] += min(times, other_times) ** 2 / max(times, other_times) / len(holders[role])
            if shared:
                best = max(shared, key=shared.__getitem__)
                score = shared.pop(best)
                ranked.append((round(score - max(shared.values(), default=0), 6), score, name, best))
        if not ranked:
            break
        # The clearest choices go first. Among equals, one is made at a time.
        ranked.sort(reverse=True)
        clear = [each for each in ranked if each[0] > ranked[0][0] / 2] or ranked[:1]
        pairs |= {name: best for best, name in {best: name for _, _, name, best in reversed(clear)}.items()}
    return pairs


def _roles(trees: Sequence[Tree], pairs: Mapping[str, str]) -> dict[str, Counter[str]]:
    """For each object without a partner, its parts with the partners' names, and its parts with no names at all."""
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        for name in dict.fromkeys(each for each in tree.names() if each not in pairs and each[0] != "?"):
            roles[name].update({_role(tree, name, pairs), _role(tree, name, {})})
    return roles


def _role(tree: Tree, name: str, pairs: Mapping[str, str]) -> str:
    return tree.key(lambda each: "!" if each == name else pairs.get(each, _UNKNOWN))
