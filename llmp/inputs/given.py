"""What the files of a task say."""

from dataclasses import dataclass, field, fields

from llmp.domain.statements import Passage
from llmp.results import UnreadWords


@dataclass
class Given:
    """Each passage's sentence cites its file and row.

    The rest names what gave no statement: `asides` ask nothing of the plan, and what is `unknown` might.
    `columns` counts the headings that the domain knows by name.
    """

    passages: list[Passage] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    columns: int = 0

    @property
    def unread(self) -> tuple[UnreadWords, ...]:
        asides = (UnreadWords(text=text, reason="aside") for text in self.asides)
        return (*asides, *(UnreadWords(text=text, reason="unknown") for text in self.unknown))

    def __add__(self, other: "Given") -> "Given":
        return Given(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))
