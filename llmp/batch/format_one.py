"""The digest of a domain as results of format 1 hold it, to tell which of them still stand.

It hashed the printed form of llmp 0.1.0's classes, which is spelt out here. A mismatch only has the task done again.
"""

import hashlib
import tomllib
from collections.abc import Iterable
from pathlib import Path

from llmp.domain.forms import Form, Slot, Statement, Template
from llmp.domain.library import locate, open_domain
from llmp.domain.shipped import SHIPPED
from llmp.domain.values import VALUE_KINDS
from llmp.files import read_text
from llmp.pddl.writer import write_domain

_SHIPPED_DIGESTS = {
    "blocks": "d8a127081cc92e475897b51bc304f2418d1476caaddbd95245e48b661fa720f5",
    "delivery": "3a090ac76b1837d9e4a2759b9c8734a0889002d817dfad29fc33aaa71d1b81ca",
    "jobshop": "ede6653443c9f48731e3e1fe09cf1aeccbc548474dd2b9b8b903151c034cb954",
    "logistics": "456fe649a1d508f83150e2f1c4c36fc51e1814a4a365939a1759a868d47f7d44",
    "meeting": "1f911b0b152962be8d0e1f210007f257da231fc6dda481f4f286445594898f0a",
    "project": "49d6295d4808d1e5047a18b94f03ff376bf85645af9e61d4dfb36029509c2ee7",
    "visits": "92f9d0189b869f675dae5fe054f98d08d6fef3e5c83188af35118fc2084cbef0",
    "workflow": "aed99ee5cab821db82d0606fefd423e247995b483b1140320d7b5873efece4ab",
}
_VALUE_KINDS = {"count", "duration", "unit", "time", "moment", "period"}


class _Printed(str):
    """Stands for an object that printed as this text."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def shipped_name(path: Path) -> str | None:
    return path.name if path.is_dir() and path.resolve().parent == SHIPPED.resolve() else None


def domain_digest(domain: str) -> str:
    path = locate(domain)
    if name := shipped_name(path):
        return _SHIPPED_DIGESTS.get(name, "")
    folder, _ = open_domain(path)
    if folder is None:
        return ""
    try:
        entries = tomllib.loads(read_text(path / "domain.toml"))["forms"] if (path / "domain.toml").exists() else {}
    except (tomllib.TOMLDecodeError, KeyError):
        entries = {}

    def form(each: Form) -> _Printed:
        lists = {key: tuple(entries.get(each.name, {}).get(key, ())) for key in ("cues", "signs")}
        head = {"name": each.name, "templates": _templates(each.templates), "is_goal": each.is_goal}
        return _printed("Form", **head, settles=each.settles, hint=each.hint, **lists)

    def statement(each: Statement) -> _Printed:
        head = {"form": form(each.form), "template": _templates([each.template])[0], "literals": each.literals}
        return _printed("Statement", **head, fillers=each.fillers, is_correction=each.is_correction)

    forms = tuple(form(each) for each in folder.forms if not each.is_general)
    examples = tuple(
        tuple(_printed("Passage", sentence=p.sentence, statements=[*map(statement, p.statements)]) for p in example)
        for example in folder.examples
    )
    words = (folder.summary, forms, examples, folder.action_wording, folder.fact_wording)
    # A type that has a kind of value's name goes by a second one, and 0.1.0 had fewer such kinds.
    later = {f"{name}-object" for name in VALUE_KINDS.keys() - _VALUE_KINDS}
    kinds = {name: parent for name, parent in folder.kinds.items() if name not in later}
    parts = (write_domain(folder.pddl), folder.rules, kinds, folder.roles, folder.speaker, words)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _templates(templates: Iterable[Template]) -> tuple[_Printed, ...]:
    return tuple(
        _printed("Template", literals=each.literals, slots=tuple(map(_slot, each.slots))) for each in templates
    )


def _slot(slot: Slot) -> _Printed:
    # A function's value in a generated form was a whole number.
    types = ("count",) if (slot.name, slot.types) == ("n", ("decimal",)) else slot.types
    if types[0].endswith("-object") and types[0].removesuffix("-object") in VALUE_KINDS.keys() - _VALUE_KINDS:
        types = types[1:]
    return _printed("Slot", name=slot.name, types=types, shape=slot.shape)


def _printed(kind: str, /, **fields: object) -> _Printed:
    return _Printed(f"{kind}({', '.join(f'{name}={value!r}' for name, value in fields.items())})")
