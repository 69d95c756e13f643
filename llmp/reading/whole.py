"""Read a whole task in one call, as JSON that pydantic checks. This is the route for strong models."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement, list_forms
from llmp.domain.statements import Passage, nearest_form, parse_statement, write_readback
from llmp.language.arithmetic import calculated
from llmp.language.ranges import spell_out
from llmp.llm.protocol import Message, Model
from llmp.llm.structured import ask_json
from llmp.prompts import prompt
from llmp.reading.claims import Claim, Finding, Part, Reading, Span, Unread
from llmp.results import UnreadReason

_MOST_FAULTS, _MOST_NAMES = 30, 500
_RANGE = re.compile(r"(?:\w+ )?[\w-]+ ?\.\. ?(?:\w+ (?=\d|[A-Z]\b))?[\w-]+")


class WorkedOut(BaseModel):
    value: str
    words: str


class SetAside(BaseModel):
    words: str
    reason: UnreadReason


class SentenceNotes(BaseModel):
    number: int
    statements: list[str] = []
    worked_out: list[WorkedOut] = []
    unread: list[SetAside] = []


class Notes(BaseModel):
    sentences: list[SentenceNotes]


class ReasonedNotes(BaseModel):
    reasoning: str
    sentences: list[SentenceNotes]


class Fault(BaseModel):
    number: int
    fault: str


class Faults(BaseModel):
    faults: list[Fault]


class WholeReader:
    """`slips` holds, by sentence, the lines of the last reply that could not be used."""

    def __init__(
        self,
        folder: DomainFolder,
        model: Model,
        progress: Callable[[str], None],
        lessons: Sequence[Passage] = (),
        given: Sequence[Statement] = (),
        thinks: bool = False,
    ) -> None:
        self.slips: dict[int, list[Finding]] = {}
        self._folder, self._model, self._progress, self._thinks = folder, model, progress, thinks
        examples = "\n\n".join(write_readback(example) for example in (*folder.examples, lessons) if example)
        slots = (slot for form in folder.forms if not form.is_general for slot in form.slots if not slot.value_kind)
        types = ", ".join(dict.fromkeys(kind for slot in slots for kind in slot.types))
        self._system = Message("system", prompt("whole", examples=examples, types=types, **_described(folder)))
        self._wanted: list[int] = []
        self._given = _from_files(given)

    def read(self, reading: Reading, indices: Sequence[int], seed: int | None = None) -> Iterator[Part]:
        self._progress("Reading the task")
        self._wanted += indices
        request = _numbered(reading, range(indices[0]), range(indices[0], indices[-1] + 1))
        if indices[0]:
            request += f"\n\nSend the sentences from {indices[0] + 1} on. {prompt('reading_more')}"
        slips = dict(self.slips)
        parts = self._ask(reading, indices, request, seed)
        self.slips = self.slips if seed is None else slips
        yield from (parts.get(index, replace(reading.parts[index], by="model")) for index in indices)

    def mend(self, reading: Reading, findings: Sequence[Finding]) -> Reading:
        self._progress("Reading the task again")
        faults = "\n".join(f"- {each}" for each in [*dict.fromkeys(f.feedback for f in findings)][:_MOST_FAULTS])
        request = prompt("reading_again", notes=_numbered(reading, range(len(reading.parts))), faults=faults)
        for index, part in self._ask(reading, self._wanted, request).items():
            reading = reading.with_part(index, part)
        return reading

    def _ask(self, reading: Reading, indices: Sequence[int], request: str, seed: int | None = None) -> dict[int, Part]:
        shape: type[Notes | ReasonedNotes] = ReasonedNotes if self._thinks else Notes
        messages, room = [self._system, Message("user", self._given + request)], min(4000 + 2 * len(request), 16000)
        entries: dict[int, list[SentenceNotes]] = {}
        for entry in ask_json(self._model, messages, shape, max_tokens=room, seed=seed).sentences:
            # What is filed under a wrong number is not dropped. The checks see whether the text bears it out.
            index = entry.number - 1 if entry.number - 1 in indices else indices[-1]
            if entry.number - 1 in indices or not 0 < entry.number <= len(reading.parts):
                entries.setdefault(index, []).append(entry)
        return {index: self._part(reading, index, its) for index, its in entries.items()}

    def _part(self, reading: Reading, index: int, entries: Sequence[SentenceNotes]) -> Part:
        part, forms = reading.parts[index], self._folder.forms
        assert part.span
        worked = {
            e.value: span for each in entries for e in each.worked_out if (span := _place(e.words, reading, part))
        }
        claims, self.slips[index] = [], []
        for written in dict.fromkeys(line for each in entries for line in each.statements):
            line = _RANGE.sub(lambda found: spell_out(found[0], False).replace(" and ", ", "), calculated(written))
            if statement := parse_statement(line, forms):
                fillers = [words for _, words in statement.filled() if words]
                # Code made what the model did not write. The model says what it made itself.
                made = [words for words in fillers if words not in written and line != written]
                sources = {w: span for w in fillers for value, span in worked.items() if value in w or w in value}
                claims.append(Claim(statement, (part.span, *sources.values()), worked_out=(*made, *sources)))
            else:
                fault = f'"{written}" fits no form. The nearest is "{nearest_form(line, forms)}".'
                question = f'Could you say this another way? "{part.sentence}"'
                self.slips[index].append(Finding(index, question, fault, (Unread(part.span, "unknown"),), blocks=True))
        unread = [
            Unread(_place(e.words, reading, part) or part.span, e.reason) for each in entries for e in each.unread
        ]
        return replace(part, claims=tuple(claims), unread=tuple(unread), by="model")


def second_look(
    reading: Reading,
    indices: Sequence[int],
    folder: DomainFolder,
    assumptions: Sequence[str],
    model: Model,
    given: Sequence[Statement] = (),
) -> list[Finding]:
    """One call that compares the text with its statements, in a conversation of its own."""
    notes = _from_files(given) + _numbered(reading, range(len(reading.parts)))
    assumed = "".join(f"\n- {each}" for each in assumptions)
    request = f"{notes}\n\nThe planner then assumes:{assumed}" if assumed else notes
    messages = [Message("system", prompt("comparing", **_described(folder))), Message("user", request)]
    findings = []
    for each in ask_json(model, messages, Faults, max_tokens=3000).faults[:_MOST_FAULTS]:
        index = each.number - 1 if each.number - 1 in indices else indices[-1]
        question = f'Is "{reading.parts[index].sentence}" understood rightly? A second look found: {each.fault}'
        findings.append(Finding(index, question, f"A second reader says of sentence {each.number}: {each.fault}"))
    return findings


def _described(folder: DomainFolder) -> dict[str, str]:
    steps = "; ".join(folder.action_wording.values())
    summary = f"{folder.summary}. A plan's steps are: {steps}" if steps else folder.summary
    return {"summary": summary, "forms": list_forms(folder.forms)}


def _from_files(given: Sequence[Statement]) -> str:
    names = ", ".join(list(dict.fromkeys(name for each in given for name in each.names()))[:_MOST_NAMES])
    some = "\n".join(map(str, given[:_MOST_FAULTS]))
    return f"The user's files already hold facts about {names}. The first are:\n{some}\n\n" if given else ""


def _numbered(reading: Reading, read: Sequence[int], unread: Sequence[int] = ()) -> str:
    """The sentences, with the notes on those that have been read."""
    lines = []
    for index in (*read, *unread):
        part = reading.parts[index]
        asked = reading.words(part.heading) if part.heading else ""
        lines.append(f"{index + 1}. {part.sentence}" + (f' (in answer to "{asked}")' if asked.endswith("?") else ""))
        lines += [f"   > {each}" for each in part.statements]
        lines += [f'   ({each.reason}: "{reading.words(each.span)}")' for each in part.unread]
    return "\n".join(lines)


def _place(words: str, reading: Reading, part: Part) -> Span | None:
    """Where a quotation stands, in its own sentence if it is there."""
    assert part.span
    quoted = re.compile(re.escape(words.strip()), re.IGNORECASE)
    found = quoted.search(reading.text, *part.span) or quoted.search(reading.text)
    return found.span() if found and found[0] else None
