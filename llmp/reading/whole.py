"""Read a whole task in one call, as JSON that pydantic checks. This is the route for strong models."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from llmp.domain.building import Question
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import list_forms
from llmp.domain.statements import Passage, nearest_form, parse_statement, write_readback
from llmp.llm.protocol import Message, Model
from llmp.llm.structured import ask_json
from llmp.prompts import prompt
from llmp.reading.guards import left_out, names_in, untraceable

_ROUNDS = 3


class SentenceNotes(BaseModel):
    number: int
    statements: list[str]
    cannot_express: str = ""


class Notes(BaseModel):
    sentences: list[SentenceNotes]


class WholeReader:
    def __init__(self, folder: DomainFolder, model: Model, progress: Callable[[str], None]) -> None:
        self.passages: list[Passage] = []
        self.doubts: list[str] = []
        self._folder, self._model, self._progress = folder, model, progress
        self._sentences: list[str] = []
        self._given: list[Passage] = []
        self._messages: list[Message] = []

    def read(self, sentences: Sequence[str], given: Sequence[Passage] = ()) -> None:
        """Reads these sentences after any earlier ones, all in one call."""
        self._given += given
        self._sentences += [*("; ".join(map(str, each.statements)) for each in given), *sentences]
        examples = "\n\n".join(write_readback(example) for example in self._folder.examples)
        system = prompt("whole", summary=self._folder.summary, forms=list_forms(self._folder.forms), examples=examples)
        numbered = "\n".join(f"{number}. {sentence}" for number, sentence in enumerate(self._sentences, 1))
        self._messages = [Message("system", system), Message("user", numbered)]
        self._progress("Reading the task")
        for attempt in range(_ROUNDS):
            self.passages, self.doubts, faults = self._ask()
            known = names_in(self.passages)
            if attempt == 0:
                faults += [
                    f"Sentence {number} has {', '.join(missing)}, which no statement uses. Add what matters."
                    for number, passage in enumerate(self.passages, 1)
                    if (missing := left_out(passage, known))
                ]
            if not faults:
                break
            self._send_back(faults)

    def repair(self, questions: Sequence[Question], faults: Callable[[list[Passage]], int]) -> None:
        """Keeps the new reading only if it has fewer faults, and drops no claim to get there."""
        self._progress("Reading the task again")
        advice = "If the text itself leaves this open or contradicts itself, change nothing."
        self._send_back([*(question.text for question in questions), advice])
        passages, doubts, _ = self._ask()
        keeps_claims = all(_claims(passages, goals) >= _claims(self.passages, goals) for goals in (True, False))
        if keeps_claims and len(doubts) <= len(self.doubts) and faults(passages) < faults(self.passages):
            self.passages, self.doubts = passages, doubts

    def _send_back(self, faults: list[str]) -> None:
        listed = "\n".join(f"- {fault}" for fault in faults[:30])
        self._messages.append(Message("user", f"The checks found:\n{listed}\nSend the whole JSON again."))

    def _ask(self) -> tuple[list[Passage], list[str], list[str]]:
        """The passages, the doubts to put to the user, and the faults to send back to the model."""
        text = " ".join(self._sentences)
        notes = ask_json(self._model, self._messages, Notes, max_tokens=min(4000 + len(text), 16000))
        self._messages.append(Message("assistant", notes.model_dump_json()))
        passages = [*self._given, *map(Passage, self._sentences[len(self._given) :])]
        doubts, faults = [], []
        for entry in notes.sentences:
            if not 1 <= entry.number <= len(passages):
                faults.append(f"There is no sentence {entry.number}.")
                doubts += [f'Does the task say "{line}"?' for line in entry.statements]
                continue
            if entry.number <= len(self._given):
                continue
            passage = passages[entry.number - 1]
            if entry.cannot_express.strip():
                doubts.append(f'This domain cannot express "{entry.cannot_express}". Can the task do without it?')
            for line in dict.fromkeys(entry.statements):
                statement = parse_statement(line, self._folder.forms)
                if statement is None:
                    fault = f'"{line}" fits no form. The nearest is "{nearest_form(line, self._folder.forms)}".'
                elif invented := untraceable([statement], text):
                    fault = f'"{invented[0]}", in "{line}", is not in the text. Copy the user\'s words.'
                else:
                    passage.statements.append(statement)
                    continue
                faults.append(fault)
                doubts.append(f'Could you say this another way? "{passage.sentence}"')
        return passages, list(dict.fromkeys(doubts)), faults


def _claims(passages: Sequence[Passage], only_goals: bool) -> int:
    statements = (each for passage in passages for each in passage.statements if each.form.is_goal or not only_goals)
    return sum(1 for statement in statements for _ in statement.split())
