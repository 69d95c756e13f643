"""The format of `domain.toml`."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, cast

from pydantic_core import SchemaValidator, ValidationError

from llmp.domain.columns import Table
from llmp.domain.schemas import not_empty, schema_of
from llmp.domain.shipped import read_domain_file
from llmp.errors import InputError

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class FormEntry:
    say: str | Annotated[list[str], not_empty]
    hint: str = ""
    # Folders of format 1 may have `cues` and `signs`, which worked examples have replaced.
    cues: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)
    init: str | None = None
    goal: str | bool = False
    settles: list[str] = field(default_factory=list)
    role: Literal["calendar", "deadline", "wish", "row", "nearby", "work", "backward"] | None = None


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int
    summary: str
    cues: list[str] = field(default_factory=list)
    pddl: str = "domain.pddl"
    variants: list[str] = field(default_factory=list)
    shared_rules: list[str] = field(default_factory=list)
    speaker: str | None = None
    kinds: dict[str, str] = field(default_factory=dict)
    bookkeeping: list[str] = field(default_factory=list)
    forms: dict[str, FormEntry] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)


_VALIDATOR = SchemaValidator(schema_of(Manifest))


def read_manifest(path: Path) -> Manifest:
    text = read_domain_file(path)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        try:
            # An editor that curls quotes curls all of them.
            data = tomllib.loads(text.translate(str.maketrans("“”‘’\u00a0", "\"\"'' ")))
        except tomllib.TOMLDecodeError:
            line = re.search(r"line (\d+)", str(error))
            raise InputError(f"{path}:{line[1] if line else 1}: this is not valid TOML: {error}") from None
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{path}: format {data['format']} needs a newer llmp; this one reads format {FORMAT}")
    try:
        return cast(Manifest, _VALIDATOR.validate_python(data))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors()]
        raise InputError(f"{path}: {'; '.join(faults)}") from None
