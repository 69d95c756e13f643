"""Faults in a problem that have one answer, which code gives."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from llmp.drafting.problem_text import ProblemText, flattened, group, plain, word
from llmp.pddl.model import Domain, Parameter
from llmp.pddl.tokens import Group, Node, Word, suggestion

_MOST_TO_PERMUTE = 6

Use = tuple[Group, Sequence[Parameter]]


def mend(problem: ProblemText, domain: Domain) -> Iterator[str]:
    """Edits the problem, and says what each edit was."""
    yield from _mend_sections(problem, domain)
    uses: list[Use] = []
    for section in problem.sections:
        if section.head in (":init", ":goal", ":metric"):
            yield from _find_uses(section.items[1:], domain, uses)
    types = {**domain.constants, **{name.text: _types(kind) for name, kind in problem.objects()}}
    for atom, _ in uses:
        for place, name in enumerate(map(plain, atom.items[1:]), 1):
            if spelling := _respelt(name, types):
                atom.items[place] = word(spelling)
                yield f"Wrote {name} as {spelling}."
    for atom, parameters in uses:
        yield from _mend_order(atom, parameters, types, domain)
    yield from _declare_objects(problem, uses, types, domain)


def _mend_sections(problem: ProblemText, domain: Domain) -> Iterator[str]:
    named = problem.section(":domain")
    if list(map(plain, named.items[1:])) != [domain.name]:
        named.items[1:] = [word(domain.name)]
        yield f"Named the domain {domain.name}."
    for section in problem.sections:
        if section.head == ":init" and (facts := list(flattened(section.items[1:]))) != section.items[1:]:
            section.items[1:] = facts
            yield "Took the 'and' out of :init."
        if section.head == ":goal" and len(section.items) > 2:
            section.items[1:] = [group("and", *section.items[1:])]
            yield "Joined the goal's parts with 'and'."


def _find_uses(nodes: Sequence[Node], domain: Domain, uses: list[Use]) -> Iterator[str]:
    """Collects the facts and functions that have as many arguments as they should."""
    declared = {**domain.functions, **domain.predicates}
    for node in (each for each in nodes if isinstance(each, Group)):
        if not all(isinstance(item, Word) for item in node.items):
            yield from _find_uses(node.items[2 if node.head in ("forall", "exists") else 0 :], domain, uses)
            continue
        if spelling := _respelt(node.head, declared):
            yield f"Wrote {node.head} as {spelling}."
            node.items[0] = word(spelling)
        if node.head in declared and len(declared[node.head]) == len(node.items) - 1:
            uses.append((node, declared[node.head]))


def _respelt(name: str, known: Collection[str]) -> str | None:
    """The one known name that differs only in `-` against `_`."""
    variants = {name.replace("-", "_"), name.replace("_", "-")}.intersection(known) if name not in known else ()
    return min(variants) if len(variants) == 1 else None


def _mend_order(
    atom: Group, parameters: Sequence[Parameter], types: dict[str, tuple[str, ...]], domain: Domain
) -> Iterator[str]:
    def fits(names: Sequence[str]) -> bool:
        pairs = zip(names, parameters, strict=True)
        return all(any(domain.ancestors(kind) & set(each.types) for kind in types[name]) for name, each in pairs)

    names = list(map(plain, atom.items[1:]))
    is_known = all(name in types and set(types[name]) <= domain.types.keys() for name in names)
    if is_known and len(names) <= _MOST_TO_PERMUTE and not fits(names):
        orders = set(filter(fits, permutations(names)))
        if len(orders) == 1:
            before, atom.items[1:] = plain(atom), map(word, orders.pop())
            yield f"Wrote {before} as {plain(atom)}, the one order that fits the types."


def _declare_objects(
    problem: ProblemText, uses: Sequence[Use], types: Collection[str], domain: Domain
) -> Iterator[str]:
    """Only where the uses leave one type, and the name is no slip for another."""
    fitting: dict[str, set[str]] = defaultdict(lambda: set(domain.types))
    for atom, parameters in uses:
        for name, parameter in zip(map(plain, atom.items[1:]), parameters, strict=True):
            if name not in types and re.fullmatch(r"[a-z][\w-]*", name):
                fitting[name] &= {kind for kind in domain.types if domain.ancestors(kind) & set(parameter.types)}
    new = {name: min(kinds) for name, kinds in fitting.items() if len(kinds) == 1 and not suggestion(name, types)}
    if new:
        kinds = {kind: None if kind == "object" else word(kind) for kind in new.values()}
        problem.set_objects(
            [*problem.objects(), *((word(name), kinds[new[name]]) for name in sorted(new, key=new.__getitem__))]
        )
        yield from (f"Declared {name}, whose uses leave only the type {kind}." for name, kind in new.items())


def _types(kind: Node | None) -> tuple[str, ...]:
    return tuple(map(plain, kind.items[1:])) if isinstance(kind, Group) else (kind.text if kind else "object",)
