"""The words that give a time, and what is doubtful in them."""

from dataclasses import dataclass

_MAX_SHOWN = 12


@dataclass(frozen=True)
class Mention:
    """The words in one slot, with the `role` of their form and the `zone` of whoever they are about.

    A `calendar` mention says when the schedule runs, and a `deadline` lies after its start. In `work`, a day is a
    working day.
    """

    kind: str
    words: tuple[str, ...]
    role: str = ""
    position: int = 0
    zone: str = ""


class Doubts:
    """What has to be asked, and what was assumed."""

    def __init__(self) -> None:
        self._questions: dict[str, None] = {}
        self._guesses: dict[str, None] = {}
        self._notes: dict[str, None] = {}

    def ask(self, question: str) -> None:
        self._questions[question] = None

    def guess(self, words: str, meaning: str) -> None:
        if words != meaning:
            self._guesses[f'"{words}" as {meaning}'] = None

    def note(self, assumption: str) -> None:
        self._notes[assumption] = None

    @property
    def questions(self) -> list[str]:
        return list(self._questions)[:_MAX_SHOWN]

    @property
    def assumptions(self) -> list[str]:
        guesses = list(self._guesses)
        more = f", and {len(guesses) - _MAX_SHOWN} more" if len(guesses) > _MAX_SHOWN else ""
        return [*([f"Read {', '.join(guesses[:_MAX_SHOWN])}{more}."] if guesses else []), *self._notes]
