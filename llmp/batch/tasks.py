"""The tasks of a folder or a JSONL file. They are read one at a time, and one that is faulty is still a task."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from llmp.batch.jsonl import numbered_lines, parse_object
from llmp.batch.scoring import Verdict
from llmp.errors import InputError
from llmp.files import read_text, tidy
from llmp.results import Result

# Of the files with one stem, the first in this order is the task, and the second its reference.
_SUFFIXES = (".txt", ".statements", ".pddl")
_KEYS = ("id", "task", "problem", "domain", "reference")


@dataclass(frozen=True)
class Text:
    """`file` names the text in messages."""

    content: str
    file: str = ""


@dataclass(frozen=True, kw_only=True)
class Task:
    """`reference_domain` is that of the reference, if it is not the task's. `judge` scores in place of a reference.

    A task of the kind `fault` could not be read, and its text says why.
    """

    id: str
    text: Text
    kind: Literal["task", "problem", "fault"] = "task"
    domain: str | None = None
    reference: Text | None = None
    reference_domain: str | None = None
    judge: Callable[[Result], Verdict] | None = None


def read_tasks(source: Path, domain: str | None = None) -> Iterator[Task]:
    """`domain` serves the tasks that name none of their own."""
    if os.path.isdir(source):  # noqa: PTH112
        return _folder_tasks(source, domain)
    if source.suffix.lower() in (".pddl", ".csv"):
        raise InputError(f"{source}: a batch is a folder of tasks or problems, or a JSONL file")
    return _line_tasks(source, domain)


def _folder_tasks(root: Path, domain: str | None) -> Iterator[Task]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(root, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        folder = Path(parent)
        by_case = {name.lower(): name for name in names}
        own = by_case.get("domain.toml") or by_case.get("domain.pddl")
        beside = str(folder / own) if own else None
        stems = dict.fromkeys(Path(name).stem for name in sorted(names) if not name.startswith("."))
        by_suffix = {(Path(name).stem, Path(name).suffix.lower()): name for name in names}
        for stem in stems:
            files = [folder / by_suffix[stem, suffix] for suffix in _SUFFIXES if (stem, suffix) in by_suffix]
            if not files or stem.lower() in ("domain", "readme"):
                continue
            label = tidy(files[0].relative_to(root).as_posix())
            try:
                yield Task(
                    id=label,
                    text=_file(files[0]),
                    kind="problem" if files[0].suffix.lower() == ".pddl" else "task",
                    domain=domain or beside,
                    reference=_file(files[1]) if files[1:] else None,
                    reference_domain=beside,
                )
            except InputError as error:
                yield _fault(label, error)


def _line_tasks(source: Path, domain: str | None) -> Iterator[Task]:
    taken: set[str] = set()
    for number, line in numbered_lines(source):
        place, label = f"{source}:{number}", f"line {number}"
        try:
            entry = {key.strip().lower(): value for key, value in parse_object(line, place).items()}
            if entry.get("id") not in (None, ""):
                if (given := tidy(str(entry["id"]))) in taken:
                    raise InputError(f'{place}: an earlier line has the id "{given}" too')
                label = given
            task = _entry_task(entry, place, source.parent, domain)
        except InputError as error:
            task = _fault(label, error)
        while label in taken:
            label += "'"
        taken.add(label)
        yield replace(task, id=label)


def _entry_task(entry: dict[str, Any], place: str, folder: Path, domain: str | None) -> Task:
    given = {key: entry[key] for key in _KEYS[1:] if entry.get(key) not in (None, "")}
    if wrong := [key for key, value in given.items() if not isinstance(value, str) or "\0" in value]:
        raise InputError(f'{place}: "{wrong[0]}" must be text')
    # Other keys are the user's own business, but a mistyped one would be dropped in silence.
    for key in entry.keys() - set(_KEYS):
        if near := get_close_matches(key, [each for each in _KEYS[1:] if each not in entry], n=1, cutoff=0.83):
            raise InputError(f'{place}: there is no key "{key}"; did you mean "{near[0]}"?')
    if ("task" in given) == ("problem" in given):
        raise InputError(f'{place}: give either "task" (prose or statements) or "problem" (PDDL)')

    def text_or_file(key: str) -> Text:
        value = tidy(given[key]).strip()
        is_path = "\n" not in value and value.lower().endswith(_SUFFIXES)
        return _file(folder / value) if is_path else Text(value, f"{place} ({key})")

    if named := given.get("domain", "").strip():
        domain = str(folder / named) if os.path.exists(folder / named) else named  # noqa: PTH110
    return Task(
        id="",
        text=text_or_file("problem") if "problem" in given else Text(given["task"], place),
        kind="problem" if "problem" in given else "task",
        domain=domain,
        reference=text_or_file("reference") if "reference" in given else None,
    )


def _file(path: Path) -> Text:
    return Text(read_text(path), str(path))


def _fault(label: str, error: InputError) -> Task:
    return Task(id=label, text=Text(str(error)), kind="fault")
