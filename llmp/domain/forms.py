"""Statement forms, and statements made in them.

A form is written as templates such as `{items:item+} [starts|start] in {room}`. Square brackets hold wordings that mean
the same, the usual one first. A slot is `{type}` or `{name:type}`, where `a|b` allows either type, `+` allows several
names, each said on its own, and `...` is a list whose order matters.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from llmp.domain.values import VALUE_KINDS
from llmp.language.words import is_plain_name

CORRECTION = "correction: "
UNNAMED = ""
"""Fills a slot that the wording leaves out, as in "the robot starts in the hall": the only object of its type."""

_SLOT = re.compile(r"\{(?:([\w-]+):)?([\w|-]+)(\+|\.\.\.)?\}")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@dataclass(frozen=True)
class Slot:
    name: str
    types: tuple[str, ...]
    shape: Literal["one", "each", "ordered"] = "one"

    @property
    def value_kind(self) -> str | None:
        """None for a slot that holds objects."""
        return self.types[0] if self.types[0] in VALUE_KINDS else None


@dataclass(frozen=True)
class Template:
    """Fixed words around slots: there is one more entry in `literals` than in `slots`."""

    literals: tuple[str, ...]
    slots: tuple[Slot, ...]

    @cached_property
    def wordings(self) -> tuple[tuple[str, ...], ...]:
        """For each literal, every way to write it, the usual one first."""
        return tuple(_wordings(literal) for literal in self.literals)

    @cached_property
    def clue(self) -> str:
        """The longest run of ASCII letters that every wording has, in small letters."""
        runs = re.findall("[a-zA-Z]+", _CHOICE.sub(" ", " ".join(self.literals)))
        return str(max(runs, key=len, default="")).lower()

    def __str__(self) -> str:
        slots = ["{" + slot.name + ("" if slot.shape == "one" else ", ...") + "}" for slot in self.slots]
        return _interleave([wordings[0] for wordings in self.wordings], slots)


@dataclass(frozen=True)
class Form:
    """The first template has every slot, in the order that the rules see. Later ones may leave out objects.

    `settles` names the slots that identify what a statement decides, so that a correction can replace it.
    A general form comes from llmp, and not from the domain's author.
    """

    name: str
    templates: tuple[Template, ...]
    is_goal: bool = False
    settles: tuple[str, ...] = ()
    hint: str = ""
    is_general: bool = field(default=False, kw_only=True)

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self.templates[0].slots


@dataclass(frozen=True)
class Statement:
    """`fillers` holds the words in each slot, by the slot's name. `literals` are the fixed words as written."""

    form: Form
    template: Template
    literals: tuple[str, ...]
    fillers: Mapping[str, tuple[str, ...]] = field(hash=False)
    is_correction: bool = False

    @classmethod
    def plain(cls, form: Form, fillers: Mapping[str, tuple[str, ...]]) -> "Statement":
        """In the form's usual wording."""
        return cls(form, form.templates[0], tuple(wordings[0] for wordings in form.templates[0].wordings), fillers)

    def __str__(self) -> str:
        slots = [
            ", ".join(words if slot.value_kind else quote(words) for words in self.fillers[slot.name])
            for slot in self.template.slots
        ]
        return (CORRECTION if self.is_correction else "") + _interleave(list(self.literals), slots)

    def filled(self) -> Iterator[tuple[Slot, str]]:
        """Each name and value, with its slot."""
        for slot in self.form.slots:
            for words in self.fillers.get(slot.name, (UNNAMED,)):
                yield slot, words

    def names(self) -> list[str]:
        return [words for slot, words in self.filled() if not slot.value_kind and words != UNNAMED]

    def with_words(self, names: Mapping[str, str], values: Mapping[str, str] | None = None) -> "Statement":
        """Names and values are replaced apart, since "6" can be both."""
        fillers = {}
        for slot in self.template.slots:
            replacements = (values or {}) if slot.value_kind else names
            fillers[slot.name] = tuple(replacements.get(words, words) for words in self.fillers[slot.name])
        return replace(self, fillers=fillers)

    def split(self) -> Iterator["Statement"]:
        """The same claim as statements that hold one name in each `+` slot."""
        each = [slot.name for slot in self.template.slots if slot.shape == "each"]
        for choice in itertools.product(*(self.fillers[name] for name in each)):
            yield replace(self, fillers={**self.fillers, **{n: (w,) for n, w in zip(each, choice, strict=True)}})


def list_forms(forms: Sequence[Form]) -> str:
    return "\n".join(
        f"{template} ({form.hint})" if form.hint else str(template) for form in forms for template in form.templates
    )


def quote(name: str) -> str:
    return name if is_plain_name(name) else f'"{name}"'


def parse_templates(texts: list[str]) -> tuple[Template, ...]:
    """Raises ValueError, with the cause, for templates that cannot be matched or do not agree."""
    first = _parse_template(texts[0], {})
    declared = {slot.name: slot for slot in first.slots}
    templates = [first]
    for text in texts[1:]:
        template = _parse_template(text, declared)
        names = {slot.name for slot in template.slots}
        if extra := names - declared.keys():
            raise ValueError(f'"{text}" has the slot {{{min(extra)}}}, which the first wording lacks')
        if missing := [name for name, slot in declared.items() if name not in names and slot.value_kind]:
            raise ValueError(f'"{text}" leaves out the value {{{missing[0]}}}')
        templates.append(template)
    return tuple(templates)


def _parse_template(text: str, declared: Mapping[str, Slot]) -> Template:
    pieces = _SLOT.split(text.strip())
    literals = tuple(pieces[::4])
    slots = []
    for name, types, mark in zip(pieces[1::4], pieces[2::4], pieces[3::4], strict=True):
        shape: Literal["one", "each", "ordered"] = "each" if mark == "+" else "ordered" if mark else "one"
        slots.append(declared.get(name or types) or Slot(name or types, tuple(types.lower().split("|")), shape))
    if any(set(_CHOICE.sub("", literal)) & set("{}[]") for literal in literals):
        raise ValueError(f'"{text}" has a bracket that opens no slot such as {{name:type}} and no [choice|option]')
    if len({slot.name for slot in slots}) < len(slots):
        raise ValueError(f'"{text}" has two slots of one name; write them as {{from:room}} and {{to:room}}')
    if not any(literal.strip() for literal in literals) or not all(literal.strip() for literal in literals[1:-1]):
        raise ValueError(f'"{text}" needs fixed words, and some between every two slots')
    return Template(literals, tuple(slots))


def _wordings(literal: str) -> tuple[str, ...]:
    pieces = [piece.split("|") if index % 2 else [piece] for index, piece in enumerate(_CHOICE.split(literal))]
    return tuple(dict.fromkeys(re.sub(" +", " ", "".join(choice)) for choice in itertools.product(*pieces)))


def _interleave(literals: list[str], slots: list[str]) -> str:
    return "".join(literal + slot for literal, slot in zip(literals, [*slots, ""], strict=True))
