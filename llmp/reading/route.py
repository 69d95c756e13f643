"""What the two ways of reading have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.reading.sentences import Sentence


@dataclass(frozen=True, kw_only=True)
class Manner:
    """How to read a sentence another time: with a remark, by sampling, after reasoning, or without some forms.

    `one_by_one` gives each name a statement of its own.
    """

    note: str = ""
    seed: int | None = None
    thinks: bool = False
    one_by_one: bool = False
    without: tuple[Form, ...] = ()


class Route(Protocol):
    """A way for a model to read. `doubts` are questions for the user about sentences that could not be read.

    A sentence is known by its index in `passages`.
    """

    passages: list[Passage]
    doubts: list[str]

    @property
    def read_by_model(self) -> list[int]: ...

    def read(self, sentences: Sequence[Sentence], given: Sequence[Passage] = (), afresh: bool = False) -> None:
        """`given` are the user's own statements, which come first. `afresh` hides most of what was read before."""

    def doubtful(self) -> list[int]:
        """The sentences whose reading looks unsure, the worst first."""

    def weakest_form(self, index: int) -> Form | None: ...

    def hunches(self, index: int) -> dict[Statement, float]:
        """The statements of a sentence that its words hardly bear out, and how sure the model was of each."""

    def lacked_names(self, index: int) -> bool:
        """Whether the sentence has unused names that were not known to be names when it was read."""

    def again(self, index: int, manner: Manner) -> list[Statement] | None:
        """Another reading of a sentence that the model read, or None if it gave none. Changes nothing."""

    def with_reading(self, passages: list[Passage], index: int, statements: list[Statement]) -> list[Passage]: ...
