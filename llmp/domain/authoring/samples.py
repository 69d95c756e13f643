"""A small problem for a domain, made from one of its actions and proven by the validator."""

from collections import Counter
from collections.abc import Iterator

from llmp.pddl.logic import conjuncts, fluents, ground
from llmp.pddl.model import Action, Add, And, Atom, Comparison, Domain, Fact, PlanStep, Problem, Update
from llmp.pddl.validator import validate

_MOST_FACTS = 14


def sample_problem(domain: Domain) -> Problem | None:
    """The one that shows most predicates and is still short. None if no action works so simply."""

    def worth(problem: Problem) -> tuple[bool, int, int]:
        size = len(problem.facts) + len(problem.values)
        return size <= _MOST_FACTS, len({fact[0] for fact in problem.facts}) * (size <= _MOST_FACTS), -size

    return max(
        (each for action in domain.actions.values() for each in _problems(domain, action)), key=worth, default=None
    )


def _problems(domain: Domain, action: Action) -> Iterator[Problem]:
    counts: Counter[str] = Counter()
    binding, objects = {}, {}
    for parameter in action.parameters:
        stem = "thing" if parameter.types[0] == "object" else parameter.types[0]
        counts[stem] += 1
        # Numbers from 5 up are unlike those of most tasks, so a model that copies the example is caught.
        binding[parameter.name] = name = f"{stem}{'-' if stem[-1].isdigit() else ''}{counts[stem] + 4}"
        objects[name] = parameter.types[:1]
    derived = {"=", *(axiom.predicate for axiom in domain.axioms)}
    needed = conjuncts(action.precondition)
    atoms = [part for part in needed if isinstance(part, Atom) and part.predicate not in derived]
    facts = frozenset(ground(atom.predicate, atom.terms, binding) for atom in atoms)
    changes = [effect.change for effect in action.effects if not effect.parameters]
    read = [each for part in needed if isinstance(part, Comparison) for each in fluents(part.left, part.right)]
    read += [each for change in changes if isinstance(change, Update) for each in fluents(change.fluent, change.value)]
    values: dict[Fact, int] = {ground(each.function, each.terms, binding): 2 for each in read}
    for change in changes:
        if isinstance(change, Add) and (goal := ground(change.atom.predicate, change.atom.terms, binding)) not in facts:
            problem = Problem(
                name="sample",
                domain_name=domain.name,
                objects=objects,
                facts=facts,
                values=values,
                goal=And((Atom(goal[0], goal[1:]),)),
            )
            if validate(domain, problem, [PlanStep(action.name, tuple(binding.values()))]).valid:
                yield problem
                return
