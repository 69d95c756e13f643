"""From the words inside a rule, such as "any robot is in lab", to the facts or actions that they speak of."""

import difflib
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from llmp.domain.plan_rules.forms import list_wordings
from llmp.domain.plan_rules.wordings import Wording, all_wordings
from llmp.domain.scene import Scene
from llmp.language.words import name_key
from llmp.pddl.model import Atom, Parameter

_QUOTED = re.compile(r'"[^"]*"')
_ALTERNATIVES = re.compile(r"\s*,\s*(?:or\s+|and\s+)?|\s+(?:or|and)\s+", re.IGNORECASE)
_QUANTIFIED = re.compile(r"(any|an?|some|each|every|the same|that) (.+?)(?: (?:but|except) (.+))?", re.IGNORECASE)
_ANYTHING = ("anything", "anywhere", "anyone", "anybody", "something", "somewhere")
Scope = Literal["any", "each", "same"]
_SCOPES: Mapping[str, Scope] = {"each": "each", "every": "each", "the same": "same", "that": "same"}
_MAX_SPLITS = 6


class UnclearRuleError(Exception):
    """The message goes on from 'The rule "..."', and ends in a question."""


@dataclass(frozen=True)
class Filler:
    """What stands in a slot: some objects, or else those of a type. `each` and `same` range over the whole rule."""

    objects: tuple[str, ...] | None = None
    type: str = "object"
    scope: Scope = "any"


@dataclass(frozen=True)
class Event:
    """A predicate or an action, with a filler for each parameter."""

    wording: Wording
    fillers: tuple[Filler, ...]


class Vocabulary:
    """A task's names and its domain's wordings. `types` has each object's type or kind, and `meant` other names."""

    def __init__(self, scene: Scene, types: Mapping[str, str], meant: Mapping[str, str]) -> None:
        self.folder = folder = scene.folder
        self._labels = {name: scene.label(name) for name in (*folder.pddl.constants, *scene.problem.objects)}
        declared = {**folder.pddl.constants, **scene.problem.objects}
        self._types = {name: folder.ancestors(types.get(name) or declared[name][0]) for name in self._labels}
        self._by_key = {name_key(label): name for name, label in reversed(self._labels.items())}
        self._by_key |= {key: self._by_key[name_key(to)] for key, to in meant.items() if name_key(to) in self._by_key}
        self._type_names = {name_key(name): name for name in (*folder.pddl.types, *folder.kinds)}
        self._wordings = all_wordings(folder)

    def members(self, *types: str) -> list[str]:
        return [name for name, own in self._types.items() if not own.isdisjoint(types)]

    def events(self, text: str) -> list[Event]:
        """Several where the words fit several actions, as "load box" does. Facts win over actions."""
        found: dict[tuple[str, bool, tuple[Filler, ...]], Event] = {}
        for wording in self._wordings:
            for words in _splits(wording, text, lambda words, slot: self._filler(words, slot) is not None):
                fillers = [Filler()] * len(wording.parameters)
                for slot, each in zip(wording.slots, words, strict=True):
                    fillers[slot] = self._filler(each, wording.parameters[slot]) or Filler()
                found[wording.name, wording.is_action, tuple(fillers)] = Event(wording, tuple(fillers))
        if not found:
            raise UnclearRuleError(self._complaint(text))
        return [each for each in found.values() if not each.wording.is_action] or list(found.values())

    def things(self, text: str) -> tuple[str, ...]:
        filler = self._filler(text, Parameter("?thing"))
        if filler is None:
            raise UnclearRuleError(self._unknown(text))
        return tuple(self.members(filler.type)) if filler.objects is None else filler.objects

    def atoms(self, event: Event, bound: Mapping[str, str], tag: str) -> list[tuple[Atom, tuple[Parameter, ...]]]:
        """Each atom with its free variables. `bound` has the term for each type that ranges over the whole rule."""
        choices, free = [], []
        for position, (filler, parameter) in enumerate(zip(event.fillers, event.wording.parameters, strict=True)):
            fitting = self.members(*parameter.types)
            if filler.scope != "any":
                term = bound[filler.type]
                choices.append([term] if term[0] == "?" or term in fitting else [])
            elif filler.objects is not None:
                choices.append(list(filler.objects))
            elif all(filler.type in self.folder.ancestors(each) for each in parameter.types):
                free.append(Parameter(f"?{tag}{position + 1}", parameter.types))
                choices.append([free[-1].name])
            else:
                choices.append([name for name in fitting if filler.type in self._types[name]])
        return [(Atom(event.wording.name, terms), tuple(free)) for terms in itertools.product(*choices)]

    def _filler(self, words: str, parameter: Parameter) -> Filler | None:
        words = words.strip()
        if words.casefold() in _ANYTHING:
            return Filler()
        if names := self._names(words):
            return Filler(names) if all(self._types[name] & set(parameter.types) for name in names) else None
        found = _QUANTIFIED.fullmatch(words)
        if not found or not (type_name := self._type_names.get(name_key(found[2]))):
            return None
        if not any(self.folder.are_related(type_name, each) for each in parameter.types):
            return None
        scope = _SCOPES.get(found[1].casefold(), "any")
        if not found[3]:
            return Filler(None, type_name, scope)
        if scope != "any" or not (left_out := self._names(found[3])):
            return None
        fitting = [name for name in self.members(*parameter.types) if type_name in self._types[name]]
        return Filler(tuple(name for name in fitting if name not in left_out))

    def _names(self, words: str) -> tuple[str, ...]:
        if name := self._name(words):
            return (name,)
        names = tuple(map(self._name, _alternatives(words)))
        # "a and b" could mean both at once, which a slot cannot say.
        return tuple(dict.fromkeys(names)) if all(names) and " and " not in _masked(words).casefold() else ()

    def _name(self, words: str) -> str:
        bare = re.sub(r"(?i)^the\s+", "", words.strip())
        for spelling in (words.strip().strip('"'), bare.strip('"')):
            if name := self._by_key.get(name_key(spelling)):
                return name
        noun, _, rest = bare.partition(" ")
        if (name := self._by_key.get(name_key(rest.strip('"')))) and self._type_names.get(
            name_key(noun)
        ) in self._types[name]:
            return name
        only = self.members(self._type_names.get(name_key(bare), ""))
        return only[0] if len(only) == 1 else ""

    def _complaint(self, text: str) -> str:
        fitting = [(each, words) for each in self._wordings for words in _splits(each, text, lambda words, slot: True)]
        if not fitting:
            wordings = ", ".join(list_wordings(self.folder, of_actions) for of_actions in (False, True))
            return f'has "{text}", which is no fact or action of this domain. Which of these is meant: {wordings}?'

        def misfits(wording: Wording, words: tuple[str, ...]) -> list[tuple[str, Parameter]]:
            slots = zip(words, (wording.parameters[slot] for slot in wording.slots), strict=True)
            return [pair for pair in slots if self._filler(*pair) is None]

        words, parameter = min((misfits(*each) for each in fitting), key=lambda some: sum(len(w) for w, _ in some))[0]
        if self._names(words):
            return f'has "{words}" where a name of the type {parameter.types[0]} belongs. Which is meant?'
        return self._unknown(words)

    def _unknown(self, words: str) -> str:
        if " and " in _masked(words).casefold():
            return f'has "{words}". Is it either of them ("or"), or both at once ("never: ... while ...")?'
        words = next((each for each in _alternatives(words) if not self._name(each)), words)
        if len(members := self.members(self._type_names.get(name_key(words.removeprefix("the ")), ""))) > 1:
            return f'has "{words}". Which is meant: {" or ".join(self._labels[name] for name in members[:8])}?'
        near = difflib.get_close_matches(words, list(self._labels.values()), n=1)
        return f'has "{words}", which no other statement names. ' + (f"Is it {near[0]}?" if near else "What is it?")


def _masked(text: str) -> str:
    """Fixed words are looked for outside quotes only."""
    return _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text)


def _alternatives(words: str) -> list[str]:
    edges = [0, *(edge for found in _ALTERNATIVES.finditer(_masked(words)) for edge in found.span()), len(words)]
    return [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _splits(wording: Wording, text: str, fits: Callable[[str, Parameter], bool]) -> Iterator[tuple[str, ...]]:
    """Each way to cut the text into the wording's literals and words that fit its slots."""
    masked = _masked(text)

    def rest(index: int, position: int) -> Iterator[tuple[str, ...]]:
        if index == len(wording.slots):
            yield ()
            return
        start = position + 1
        for _ in range(_MAX_SPLITS):
            if start > len(text) or not (literal := wording.patterns[index + 1].search(masked, start)):
                return
            words = text[position : literal.start()]
            if fits(words, wording.parameters[wording.slots[index]]):
                yield from ((words, *more) for more in rest(index + 1, literal.end()))
            start = literal.start() + 1

    if opening := wording.patterns[0].match(masked):
        yield from rest(0, opening.end())
