"""Sentences that were once misread, each with its right statements, kept for each domain as worked examples."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Literal

from llmp.domain.folder import DomainFolder
from llmp.domain.statements import Passage, parse_statement
from llmp.errors import InputError
from llmp.folders import home_folder, private_file
from llmp.language.words import name_words

FORMAT = 1
_SHOWN = 3
_ALIKE = 0.3
_TABLES = f"""
CREATE TABLE IF NOT EXISTS lessons (id INTEGER PRIMARY KEY AUTOINCREMENT, domain TEXT NOT NULL, sentence TEXT NOT NULL,
    statements TEXT NOT NULL, source TEXT NOT NULL, UNIQUE (domain, sentence));
CREATE TABLE IF NOT EXISTS last_read (domain TEXT NOT NULL, sentence TEXT NOT NULL, statements TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
"""


@dataclass(frozen=True)
class Lesson:
    """`source` says who corrected the reading: the `user`, or the `checker` with its objections."""

    id: int
    domain: str
    sentence: str
    statements: tuple[str, ...]
    source: str


def all_lessons(domain: str | None = None) -> list[Lesson]:
    with _database() as database:
        rows = database.execute("SELECT * FROM lessons WHERE ?1 IS NULL OR domain = ?1 ORDER BY id", (domain,))
        return [Lesson(id_, name, text, tuple(lines.splitlines()), source) for id_, name, text, lines, source in rows]


def forget(ids: Sequence[int]) -> None:
    """Deletes all of them or, if one is unknown, none."""
    if unknown := set(ids) - {lesson.id for lesson in all_lessons()}:
        raise InputError(f"There is no lesson {min(unknown)}. 'llmp lessons' lists them.")
    with _database() as database:
        database.executemany("DELETE FROM lessons WHERE id = ?", [(each,) for each in ids])


def recall(folder: DomainFolder, sentences: Sequence[str]) -> list[Passage]:
    """The few lessons that are most like these sentences, and that still fit the domain's forms."""
    texts = [set(name_words(sentence)) for sentence in sentences]
    scored = []
    for lesson in all_lessons(folder.name):
        words = set(name_words(lesson.sentence))
        likeness = max((len(words & each) / len(words | each) for each in texts if each), default=0)
        statements = [each for line in lesson.statements if (each := parse_statement(line, folder.forms))]
        if likeness >= _ALIKE and len(statements) == len(lesson.statements):
            scored.append((likeness, Passage(lesson.sentence, statements)))
    return [passage for _, passage in sorted(scored, key=lambda pair: pair[0])[-_SHOWN:]]


def learn(domain: str, passages: Sequence[Passage], source: Literal["user", "checker"]) -> None:
    """The checker never overrules the user."""
    with _database() as database:
        database.executemany(
            "INSERT INTO lessons (domain, sentence, statements, source) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO "
            "UPDATE SET statements = ?3, source = ?4 WHERE source = 'checker' OR ?4 = 'user'",
            [(domain, each.sentence, _lines(each), source) for each in passages],
        )


def remember_reading(domain: str, passages: Sequence[Passage]) -> None:
    """Keeps the model's last reading, so that the user's edits to it can be told apart."""
    with _database() as database:
        database.execute("DELETE FROM last_read WHERE domain = ?", (domain,))
        rows = [(domain, each.sentence, _lines(each)) for each in passages]
        database.executemany("INSERT INTO last_read VALUES (?, ?, ?)", rows)


def learn_from_edits(domain: str, passages: Sequence[Passage]) -> None:
    with _database() as database:
        read = dict(database.execute("SELECT sentence, statements FROM last_read WHERE domain = ?", (domain,)))
    learn(domain, [each for each in passages if read.get(each.sentence, _lines(each)) != _lines(each)], "user")


def _lines(passage: Passage) -> str:
    return "\n".join(map(str, passage.statements))


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = home_folder() / "lessons.sqlite"
    try:
        with closing(sqlite3.connect(private_file(path), timeout=30)) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(f"{path}: format {version} needs a newer llmp; this one reads format {FORMAT}.")
            if not version:
                database.executescript(_TABLES)
            yield database
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path}: the lessons cannot be used: {error}.") from None
