"""The format of `domain.toml`."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from llmp.domain.columns import Table
from llmp.errors import InputError
from llmp.files import read_text

FORMAT = 1


class FormEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    say: str | Annotated[list[str], Field(min_length=1)]
    hint: str = ""
    # Folders of format 1 may have `cues` and `signs`, which worked examples have replaced.
    cues: list[str] = []
    signs: list[str] = []
    init: str | None = None
    goal: str | bool = False
    settles: list[str] = []
    role: Literal["calendar", "deadline", "wish", "row", "nearby", "work", "backward"] | None = None


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int
    summary: str
    cues: list[str] = []
    pddl: str = "domain.pddl"
    variants: list[str] = []
    shared_rules: list[str] = []
    speaker: str | None = None
    kinds: dict[str, str] = {}
    bookkeeping: list[str] = []
    forms: dict[str, FormEntry] = {}
    tables: dict[str, Table] = {}
    actions: dict[str, str] = {}
    facts: dict[str, str] = {}
    examples: list[str] = []


def read_manifest(path: Path) -> Manifest:
    text = read_text(path)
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
        return Manifest.model_validate(data)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors()]
        raise InputError(f"{path}: {'; '.join(faults)}") from None
