"""Read a whole task in one call, as JSON that pydantic checks. This is the route for strong models."""

from collections.abc import Callable, Collection, Sequence

from pydantic import BaseModel

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, list_forms
from llmp.domain.statements import Passage, nearest_form, parse_statement, write_readback
from llmp.llm.protocol import Message, Model
from llmp.llm.structured import ask_json
from llmp.prompts import prompt
from llmp.reading.guards import left_out, names_in, untraceable
from llmp.reading.route import Manner
from llmp.reading.sentences import Sentence

_ROUNDS = 3


class SentenceNotes(BaseModel):
    number: int
    statements: list[str]
    cannot_express: str = ""


class Notes(BaseModel):
    sentences: list[SentenceNotes]


class ReasonedNotes(BaseModel):
    reasoning: str
    sentences: list[SentenceNotes]


class WholeReader:
    def __init__(
        self, folder: DomainFolder, model: Model, progress: Callable[[str], None], lessons: Sequence[Passage] = ()
    ) -> None:
        self.passages: list[Passage] = []
        self.doubts: list[str] = []
        self.read_by_model: list[int] = []
        self._folder, self._model, self._progress = folder, model, progress
        examples = "\n\n".join(write_readback(example) for example in (*folder.examples, lessons) if example)
        system = prompt("whole", summary=folder.summary, forms=list_forms(folder.forms), examples=examples)
        self._system = Message("system", system)

    def read(self, sentences: Sequence[Sentence], given: Sequence[Passage] = (), afresh: bool = False) -> None:
        self.passages = [*self.passages, *given]
        first = len(self.passages)
        known = f"Names so far: {', '.join(names_in(self.passages))}.\n" if afresh else ""
        self.passages += [Passage(sentence.text) for sentence in sentences]
        wanted = range(first, len(self.passages))
        self.read_by_model += wanted
        messages = [self._system, Message("user", known + self._numbered(max(first - 1, 0) if afresh else 0, first))]
        self._progress("Reading the task")
        for attempt in range(_ROUNDS):
            readings, doubts, faults = self._ask(messages, wanted)
            self.passages[first:] = [Passage(self.passages[index].sentence, readings[index]) for index in wanted]
            names = names_in(self.passages)
            faults += [
                f"Sentence {index + 1} has {', '.join(missing)}, which no statement uses. Add what matters."
                for index in (wanted if attempt == 0 else ())
                if (missing := left_out(self.passages[index], names))
            ]
            if not faults:
                break
            listed = "\n".join(f"- {fault}" for fault in faults[:30])
            messages.append(Message("user", f"The checks found:\n{listed}\nSend the whole JSON again."))
        self.doubts += doubts

    def doubtful(self) -> list[int]:
        known = names_in(self.passages)
        return [index for index in self.read_by_model if left_out(self.passages[index], known)]

    def hunches(self, index: int) -> dict[Statement, float]:
        return {}

    def lacked_names(self, index: int) -> bool:
        return False

    def weakest_form(self, index: int) -> Form | None:
        return next((each.form for each in self.passages[index].statements), None)

    def again(self, index: int, manner: Manner) -> list[Statement] | None:
        self._progress("Reading a doubtful sentence again")
        request = [
            self._numbered(0, len(self.passages)),
            f"Read sentence {index + 1} again, and send its entry alone. {manner.note}",
            *(f'Do without the form "{form.templates[0]}".' for form in manner.without),
            "If the text itself leaves something open or contradicts itself, change nothing.",
        ]
        messages = [self._system, Message("user", "\n".join(filter(None, request)))]
        readings, doubts, _ = self._ask(messages, [index], manner)
        return None if doubts else readings[index]

    def with_reading(self, passages: list[Passage], index: int, statements: list[Statement]) -> list[Passage]:
        return [*passages[:index], Passage(passages[index].sentence, statements), *passages[index + 1 :]]

    def _numbered(self, start: int, unread: int) -> str:
        """The sentences from `start` on. Those before `unread` come with their statements."""
        return "\n".join(
            f"{index + 1}. {each.sentence}"
            + (f" [read as: {'; '.join(map(str, each.statements))}]" if index < unread else "")
            for index, each in enumerate(self.passages[start:], start)
        )

    def _ask(
        self, messages: list[Message], wanted: Collection[int], manner: Manner | None = None
    ) -> tuple[dict[int, list[Statement]], list[str], list[str]]:
        """The statements by sentence, the doubts to put to the user, and the faults to send back to the model."""
        text = " ".join(each.sentence for each in self.passages)
        shape: type[Notes | ReasonedNotes] = ReasonedNotes if manner and manner.thinks else Notes
        seed = manner.seed if manner else None
        notes = ask_json(self._model, messages, shape, max_tokens=min(4000 + len(text), 16000), seed=seed)
        messages.append(Message("assistant", notes.model_dump_json()))
        readings: dict[int, list[Statement]] = {index: [] for index in wanted}
        doubts, faults = [], []
        for entry in notes.sentences:
            if not 1 <= entry.number <= len(self.passages):
                faults.append(f"There is no sentence {entry.number}.")
                doubts += [f'Does the task say "{line}"?' for line in entry.statements]
            if entry.number - 1 not in readings:
                continue
            if entry.cannot_express.strip():
                doubts.append(f'This domain has no way to say "{entry.cannot_express}". Can the task do without it?')
            for line in dict.fromkeys(entry.statements):
                statement = parse_statement(line, self._folder.forms)
                if statement is None:
                    fault = f'"{line}" fits no form. The nearest is "{nearest_form(line, self._folder.forms)}".'
                elif invented := untraceable([statement], text):
                    fault = f'"{invented[0]}", in "{line}", is not in the text. Copy the user\'s words.'
                else:
                    readings[entry.number - 1].append(statement)
                    continue
                faults.append(fault)
                doubts.append(f'Could you say this another way? "{self.passages[entry.number - 1].sentence}"')
        return readings, list(dict.fromkeys(doubts)), faults
