"""Compare a problem with a reference."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from llmp.pddl.comparison.alignment import by_name, by_role
from llmp.pddl.comparison.parts import Part, parts_of
from llmp.pddl.model import Domain, Problem

_ALIGNING_SECONDS = 2


class Comparison(NamedTuple):
    """`same` is None if time ran out. `renaming` gives the reference's name for each object that has a counterpart.

    `extra` are the parts that only the problem has under that renaming, and `missing` those of the reference alone.
    """

    same: bool | None
    renaming: Mapping[str, str]
    extra: Sequence[Part] = ()
    missing: Sequence[Part] = ()


def compare(
    domain: Domain, problem: Problem, reference: Problem, *, seconds: float = 30, explain: bool = True
) -> Comparison:
    """`same` is exact. The differences are true of the renaming, which is a good one, though maybe not the best."""
    from llmp.pddl.comparison.isomorphism import UndecidedError, find_renaming

    ours, theirs = parts_of(domain, problem), parts_of(domain, reference)
    trees = [part.tree for part in ours], [part.tree for part in theirs]
    named = _under(by_name(problem.objects, reference.objects), ours, theirs)
    if not _size(named) and not any(name[0] == "?" for tree in trees[0] for name in tree.names()):
        return named._replace(same=True)
    try:
        renaming = find_renaming(*trees, time.monotonic() + seconds)
    except UndecidedError:
        return Comparison(None, {})
    if renaming is not None:
        return Comparison(True, renaming)
    if not explain:
        return named
    named, unnamed = (
        _under(by_role(*trees, known, time.monotonic() + _ALIGNING_SECONDS / 2), ours, theirs)
        for known in (named.renaming, {})
    )
    # People think in the names that they gave, so another pairing has to be much better.
    return unnamed if 2 * _size(unnamed) < _size(named) else named


def _under(renaming: Mapping[str, str], ours: Sequence[Part], theirs: Sequence[Part]) -> Comparison:
    left = {part.tree.key(lambda name: renaming.get(name, f"!{name}")): part for part in ours}
    right = {part.tree.key(str): part for part in theirs}
    extra = [part for key, part in left.items() if key not in right]
    return Comparison(False, renaming, extra, [part for key, part in right.items() if key not in left])


def _size(comparison: Comparison) -> int:
    return len(comparison.extra) + len(comparison.missing)
