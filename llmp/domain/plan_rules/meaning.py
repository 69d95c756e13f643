"""From rule statements to PDDL 3 constraints."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from llmp.domain.forms import Statement
from llmp.domain.plan_rules import forms
from llmp.domain.plan_rules.events import Event, UnclearRuleError, Vocabulary
from llmp.language.numbers import whole_number
from llmp.pddl.constraints.building import at_most, at_most_of
from llmp.pddl.logic import substitute
from llmp.pddl.model import And, Atom, Constraint, Exists, Formula, Imply, Not, Or, Parameter, PlanRule, StepLimit


def constraints_of(statement: Statement, vocabulary: Vocabulary) -> list[PlanRule]:
    """Raises UnclearRuleError for words that are no fact or action of the task."""
    wording = str(replace(statement, is_correction=False))
    texts = [words for slot, words in statement.filled() if slot.name != "count"]
    if statement.form.name == forms.UNUSED.name:
        return no_steps_with(vocabulary.things(texts[0]), vocabulary, wording)
    events = _with_shared_types([vocabulary.events(text) for text in texts])
    takes_actions = statement.form.name in (forms.NEVER.name, forms.TIMES.name, forms.SOMETIME.name)
    for text, some in zip(texts, events, strict=True):
        if some[0].wording.is_action and not takes_actions:
            raise UnclearRuleError(f'has the action "{text}" where a fact belongs. Which fact does it bring about?')
    return [
        replace(rule, parameters=parameters, wording=wording)
        for parameters, bound in _instances(events, vocabulary)
        for rule in _meaning(statement, events, vocabulary, bound)
    ]


def no_steps_with(things: Iterable[str], vocabulary: Vocabulary, wording: str) -> list[PlanRule]:
    pddl = vocabulary.folder.pddl
    patterns = [
        Atom(name, tuple(thing if each is parameter else each.name for each in action.parameters))
        for thing in things
        for actions in (pddl.actions, pddl.durative_actions)
        for name, action in actions.items()
        for parameter in action.parameters
        if thing in vocabulary.members(*parameter.types)
    ]
    return [StepLimit(0, tuple(patterns), wording=wording)] if patterns else []


def _meaning(
    statement: Statement, events: Sequence[Sequence[Event]], vocabulary: Vocabulary, bound: Mapping[str, str]
) -> Iterator[PlanRule]:
    atoms = [
        list(dict.fromkeys(atom for event in some for atom in vocabulary.atoms(event, bound, tag)))
        for tag, some in zip("xy", events, strict=False)
    ]
    most = whole_number(statement.fillers.get("count", ("0",))[0]) or 0
    if events[0][0].wording.is_action:
        if statement.form.name == forms.SOMETIME.name:
            yield StepLimit(1, tuple(atom for atom, _ in atoms[0]), is_floor=True)
        elif atoms[0]:
            yield StepLimit(most, tuple(atom for atom, _ in atoms[0]))
        return
    first, last = _either(atoms[0]), _either(atoms[-1])
    match statement.form.name:
        case forms.NEVER.name:
            yield Constraint("always", (Not(first),))
        case forms.TOGETHER.name:
            yield Constraint("always", (Not(And((first, last))),))
        case forms.UNLESS.name:
            yield Constraint("always", (Imply(first, last),))
        case forms.ALWAYS.name:
            yield Constraint("always", (first,))
        case forms.SOMETIME.name:
            yield Constraint("sometime", (first,))
        case forms.BEFORE.name:
            yield Constraint("sometime-before", (last, first))
        case forms.TIMES.name if most == 1:
            yield Constraint("at-most-once", (first,))
        case forms.TIMES.name:
            yield Constraint("at-most-times", (first,), (most,))
        case _:
            yield Constraint("always", (_at_once(most, atoms[0], vocabulary),))


def _either(atoms: Sequence[tuple[Atom, tuple[Parameter, ...]]]) -> Formula:
    parts = [Exists(free, atom) if free else atom for atom, free in atoms]
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def _at_once(most: int, atoms: Sequence[tuple[Atom, tuple[Parameter, ...]]], vocabulary: Vocabulary) -> Formula:
    if len(atoms) == 1:
        atom, free = atoms[0]
        if not free:
            raise UnclearRuleError('has nothing to count. Which name should be "any ..." or "A or B"?')
        return at_most(most, free, atom)
    ground = [
        substitute(atom, {each.name: name for each, name in zip(free, names, strict=True)})
        for atom, free in atoms
        for names in itertools.product(*(vocabulary.members(*each.types) for each in free))
    ]
    return at_most_of(most, list(dict.fromkeys(ground)))


def _with_shared_types(events: list[list[Event]]) -> list[list[Event]]:
    """In "any robot holds a while the same robot holds b", the rule is one for each robot."""
    for type_name in {f.type for some in events for event in some for f in event.fillers if f.scope == "same"}:
        for index, event in enumerate(events[0]):
            places = [at for at, f in enumerate(event.fillers) if f.type == type_name and f.objects is None]
            if len(places) != 1 or event.fillers[places[0]].scope == "same":
                raise UnclearRuleError(f'has "the same {type_name}". The same as which "any {type_name}" before it?')
            fillers = [replace(f, scope="each") if at in places else f for at, f in enumerate(event.fillers)]
            events[0][index] = replace(event, fillers=tuple(fillers))
    for together in itertools.product(*events):
        ranging = [filler.type for event in together for filler in event.fillers if filler.scope == "each"]
        if twice := [each for each in ranging if ranging.count(each) > 1]:
            raise UnclearRuleError(f'has "each {twice[0]}" twice. Is the second "the same" one, or "any"?')
    return events


def _instances(
    events: Sequence[Sequence[Event]], vocabulary: Vocabulary
) -> Iterator[tuple[tuple[Parameter, ...], dict[str, str]]]:
    """A variable for each type that ranges over the rule, or one rule an object where no variable's type would fit."""
    folder = vocabulary.folder
    fits: dict[str, bool] = {}
    for event in itertools.chain(*events):
        for filler, parameter in zip(event.fillers, event.wording.parameters, strict=True):
            if filler.scope != "any":
                is_within = bool(folder.ancestors(filler.type) & set(parameter.types))
                fits[filler.type] = fits.get(filler.type, filler.type in folder.pddl.types) and is_within
    parameters = tuple(Parameter(f"?each-{name}", (name,)) for name in fits if fits[name])
    for terms in itertools.product(*([f"?each-{name}"] if fits[name] else vocabulary.members(name) for name in fits)):
        yield parameters, dict(zip(fits, terms, strict=True))
