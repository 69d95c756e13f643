"""Faults in a problem that parses and is well typed. An error is proven; a warning is a likely slip."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from llmp.errors import Issue
from llmp.pddl.analysis.causes import Causes
from llmp.pddl.analysis.crowding import are_alternatives
from llmp.pddl.analysis.exclusions import exclusive_goals
from llmp.pddl.analysis.formulas import conditions_of, literals, wanted_by
from llmp.pddl.analysis.invariants import Census, take_census
from llmp.pddl.analysis.reachability import OutOfTimeError, Reachability, changing_predicates, rules_of
from llmp.pddl.analysis.reasons import Reason, listed, write_pattern
from llmp.pddl.logic import walk
from llmp.pddl.model import Atom, Domain, Exists, Forall, Problem
from llmp.pddl.writer import write_fact

_MOST_OF_A_KIND = 10
_MOST_GROUPS = 100

# A code, a message, and the key in `Problem.places` of where to point.
_Finding = tuple[str, str, tuple[str, ...]]


def analyse(domain: Domain, problem: Problem, file: str | None = None, *, seconds: float = 4) -> list[Issue]:
    """The files must have been read without errors. What cannot be shown within `seconds` is left unsaid.

    The errors `unreachable-goal` and `exclusive-goals` each prove that there is no plan.
    """
    deadline = time.monotonic() + seconds
    censuses = take_census(domain, problem, deadline - seconds * 0.75)
    errors = [_finding(reason) for reason in proven_reasons(domain, problem, censuses, deadline)]
    warnings = (
        _crowded_groups(domain, censuses),
        _empty_groups(domain, problem, censuses),
        _absent_statics(domain, problem),
        _unused_objects(domain, problem),
    )
    issues = [_issue("error", finding, problem, file) for finding in errors]
    for findings in warnings:
        issues += [_issue("warning", finding, problem, file) for finding in islice(findings, _MOST_OF_A_KIND)]
    return issues


def proven_reasons(domain: Domain, problem: Problem, censuses: Sequence[Census], deadline: float) -> list[Reason]:
    """Goals that are out of reach or exclude each other. An empty list proves nothing."""
    reasons: list[Reason] = []
    with suppress(OutOfTimeError):
        reachable = Reachability(domain, problem, deadline)
        reasons += islice(exclusive_goals(problem, censuses, reachable, deadline), _MOST_OF_A_KIND)
        reasons += Causes(domain, problem, censuses, reachable, deadline).reasons()
    return reasons


def _issue(severity: Literal["error", "warning"], finding: _Finding, problem: Problem, file: str | None) -> Issue:
    code, message, place = finding
    line, column = problem.places.get(place) or problem.places.get(place[:1]) or (None, None)
    return Issue(severity=severity, code=code, message=message, file=file, line=line, column=column)


def _finding(reason: Reason) -> _Finding:
    atom = next((part for part, _ in walk(reason.goals[-1]) if isinstance(part, Atom)), None)
    place = ("goal", atom.predicate, *atom.terms) if atom else ("goal",)
    return "exclusive-goals" if reason.kind == "exclusive" else "unreachable-goal", reason.message(), place


def _crowded_groups(domain: Domain, censuses: Sequence[Census]) -> Iterator[_Finding]:
    rules = list(rules_of(domain))
    groups = ((census, facts) for census in censuses for facts in census.crowded[:_MOST_GROUPS])
    for facts in dict.fromkeys(tuple(facts) for c, facts in groups if are_alternatives(facts[:9], c.invariant, rules)):
        message = (
            f"{listed([write_fact(fact) for fact in facts], 'and')} hold together at the start, "
            "but the domain's actions treat them as alternatives; one is probably wrong"
        )
        yield "broken-invariant", message, ("init", *facts[-1])


def _empty_groups(domain: Domain, problem: Problem, censuses: Sequence[Census]) -> Iterator[_Finding]:
    """An object that lacks what nearly all others of its types have, such as a place."""
    # Untyped domains tell kinds apart by static facts, as in (truck t1).
    changing = changing_predicates(domain, problem)
    labels = defaultdict(set)
    for fact in problem.facts:
        if len(fact) == 2 and fact[0] not in changing:
            labels[fact[1]].add(fact[0])
    for census in censuses:
        if len(census.members) != 1:
            continue
        names = [name for name in census.members[0] if name in problem.objects]
        kinds = {name: (problem.objects[name], frozenset(labels[name])) for name in names}
        counts = Counter((kind, (name,) in census.groups) for name, kind in kinds.items())
        for name, kind in kinds.items():
            if (name,) not in census.groups and counts[kind, True] >= 3 * counts[kind, False]:
                facts = listed([write_pattern(each) for each in census.invariant.patterns((name,), domain)], "or")
                message = f"nothing like {facts} holds at the start, though it does for others like {name}"
                yield "missing-fact", message, ("object", name)


def _absent_statics(domain: Domain, problem: Problem) -> Iterator[_Finding]:
    available = changing_predicates(domain, problem) | {fact[0] for fact in problem.facts}
    needing: dict[str, dict[str, None]] = {}
    for rule in rules_of(domain):
        for atom in rule.atoms:
            if atom.predicate not in available and rule.kind == "action":
                needing.setdefault(atom.predicate, {})[rule.name] = None
    for name, actions in needing.items():
        pattern = write_pattern((name, *("?" + parameter.types[0] for parameter in domain.predicates[name])))
        message = f"no {pattern} holds at the start and no action adds one, so {listed(list(actions), 'and')}"
        yield "missing-static-fact", f"{message} can never be used", ("init",)


def _unused_objects(domain: Domain, problem: Problem) -> Iterator[_Finding]:
    """Objects in no fact or goal, which no action or quantifier can pick by type alone either."""
    facts = (*problem.facts, *problem.values, *(each.fact for each in problem.timed_literals))
    used = {term for fact in facts for term in fact[1:]}
    used.update(term for atom, _ in literals([problem.goal, *wanted_by(problem)]) for term in atom.terms)
    picked: set[str] = set()
    for rule in rules_of(domain):
        bound = {term for atom in rule.atoms for term in atom.terms}
        picked.update(each for p in rule.parameters if p.name not in bound for each in p.types)
    for condition in (*conditions_of(domain), problem.goal):
        for part, _ in walk(condition):
            if isinstance(part, Exists | Forall):
                picked.update(each for parameter in part.parameters for each in parameter.types)
    for name, types in problem.objects.items():
        if name not in used and not any(picked & domain.ancestors(each) for each in types):
            yield "unused-object", f"{name} is declared, but no fact or goal mentions it", ("object", name)
