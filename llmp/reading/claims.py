"""What was made of a text: each statement with the words that it came from, and the words that gave none."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from llmp.domain.forms import Statement
from llmp.domain.statements import Passage
from llmp.results import UnreadReason

Span = tuple[int, int]
"""Where some words start and end in `Reading.text`."""


@dataclass(frozen=True)
class Claim:
    """The first span is the clause or sentence that the statement was read from.

    `chance` is the probability of its least likely token, where a model reports that. `worked_out` holds the names and
    values that a model made from the words of the other spans, as "90 minutes" from "twice as long".
    """

    statement: Statement
    spans: tuple[Span, ...] = ()
    chance: float = field(default=1.0, compare=False)
    worked_out: tuple[str, ...] = ()


def meaning(statements: Iterable[Statement]) -> set[tuple[str, ...]]:
    """What two readings share if they differ only in wording, order or how they group names."""
    single = (one for each in statements for one in each.split())
    return {(each.form.name, *(words.casefold() for _, words in each.filled())) for each in single}


@dataclass(frozen=True)
class Unread:
    span: Span
    reason: UnreadReason


@dataclass(frozen=True)
class Finding:
    """What a check holds against the part with this `index`, as it is put to the user and to the model.

    One that `blocks` is a question, and there is no plan until it is answered. Any other makes the plan provisional.
    """

    index: int
    question: str
    feedback: str = ""
    unread: tuple[Unread, ...] = ()
    blocks: bool = False


@dataclass(frozen=True)
class Part:
    """A sentence and its claims. `by` says who wrote them. One from a file or an earlier result has no `span`.

    `heading` is the line that it stands under or, for an answer, the question.
    """

    sentence: str
    span: Span | None = None
    claims: tuple[Claim, ...] = ()
    unread: tuple[Unread, ...] = ()
    by: Literal["user", "model", "code"] = "user"
    heading: Span | None = None

    @classmethod
    def of(cls, passage: Passage, span: Span | None = None) -> "Part":
        return cls(passage.sentence, span, tuple(Claim(each, (span,) if span else ()) for each in passage.statements))

    @property
    def statements(self) -> list[Statement]:
        return [claim.statement for claim in self.claims]


@dataclass(frozen=True)
class Reading:
    """`text` is the task with its layout tidied, and then each answer. `findings` are those that are still open."""

    text: str = ""
    parts: tuple[Part, ...] = ()
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of(cls, passages: Iterable[Passage]) -> "Reading":
        return cls(parts=tuple(map(Part.of, passages)))

    @property
    def passages(self) -> list[Passage]:
        return [Passage(part.sentence, part.statements) for part in self.parts]

    @property
    def statements(self) -> list[Statement]:
        return [claim.statement for part in self.parts for claim in part.claims]

    @property
    def unread(self) -> list[Unread]:
        return sorted({each for part in self.parts for each in part.unread}, key=lambda each: each.span)

    def with_part(self, index: int, part: Part) -> "Reading":
        return replace(self, parts=(*self.parts[:index], part, *self.parts[index + 1 :]))

    def words(self, span: Span) -> str:
        return self.text[span[0] : span[1]]
