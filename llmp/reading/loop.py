"""The one loop: read, check, read again what the checks found, and keep what is left as doubts and questions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Protocol

from llmp.domain.building import Draft
from llmp.domain.folder import DomainFolder
from llmp.language.sentences import Sentence, split_sentences
from llmp.llm.profile import profile_of
from llmp.llm.protocol import Model
from llmp.reading import lessons
from llmp.reading.claims import Finding, Part, Reading, Span, meaning
from llmp.reading.options import Given, ReadOptions
from llmp.reading.typed import as_typed
from llmp.reading.understanding import understand

_ROUNDS = {"strong": 2, "small": 4, "search": 8}
_PART_CHARACTERS = 600


class Reader(Protocol):
    def read(self, reading: Reading, indices: Sequence[int], seed: int | None = None) -> Iterator[Part]:
        """The parts with these indices, read in the light of those before. With a `seed`, replies are sampled."""

    def mend(self, reading: Reading, findings: Sequence[Finding]) -> Reading:
        """Another reading, or the same one where there is none better."""


@dataclass(frozen=True)
class Loop:
    """`care` names the kinds of extra work that are on."""

    folder: DomainFolder
    model: Model
    options: ReadOptions
    care: Collection[str]
    given: Given

    def extend(self, earlier: Reading, text: str, asked: str = "") -> Reading:
        """The earlier reading, and then that of the text. `asked` is the question that the text answers."""
        typed = as_typed(text, self.folder)
        lines, parts = [earlier.text], list(earlier.parts)
        end = len(earlier.text)
        for passage in typed.passages if typed else ():
            lines.append(f"{passage.sentence}\n")
            parts.append(Part.of(passage, (end, (end := end + len(lines[-1])) - 1)))
            self.options.on_part(parts[-1])
        reading = replace(earlier, text="".join(lines), parts=tuple(parts))
        if typed and not typed.prose:
            if "lessons" in self.care and self._draft(reading).scene:
                lessons.learn_from_edits(self.folder.name, typed.passages)
            slips = [Finding(len(reading.parts) - 1, each.text, blocks=True) for each in typed.slips]
            return replace(reading, findings=(*reading.findings, *slips))
        first = len(reading.parts)
        reading = _with_sentences(reading, self._sentences("\n".join(typed.prose) if typed else text), asked)
        return self._read(reading, range(first, len(reading.parts))) if len(reading.parts) > first else reading

    def _read(self, blank: Reading, indices: Sequence[int]) -> Reading:
        from llmp.reading import checks, whole
        from llmp.reading.vocabulary import learn_vocabulary

        sentences = [blank.parts[index].sentence for index in indices]
        learned = lessons.recall(self.folder, sentences) if "lessons" in self.care else []
        is_strong = profile_of(self.model).strong
        vocabulary = None if is_strong else learn_vocabulary(self.folder, learned)
        given = [each for passage in self.given(self.folder, ()) for each in passage.statements]
        reader: Reader
        if vocabulary and self.model.takes_grammar:
            from llmp.reading.lines import LineWriter
            from llmp.reading.stepwise import StepwiseReader

            writer = LineWriter(self.folder, vocabulary, self.model, learned)
            reader = StepwiseReader(
                *(self.folder, vocabulary, writer, lambda each: self._draft(each).questions, self.options.progress),
                given=given,
                rereads=8 if "search" in self.care else 2,
                thinks="think" in self.care,
            )
        else:
            reader = whole.WholeReader(
                self.folder, self.model, self.options.progress, learned, given, "think" in self.care
            )

        def found_in(reading: Reading) -> list[Finding]:
            slips = reader.slips.values() if isinstance(reader, whole.WholeReader) else ()
            findings = [finding for its in slips for finding in its]
            if vocabulary:
                findings += checks.check_small(reading, indices, vocabulary, given)
            else:
                findings += checks.check_strong(reading, indices, self.folder, given)
            findings += checks.check_inexpressible(reading, indices)
            draft = self._draft(reading)
            if any(each.feedback or each.blocks for each in findings):
                return findings
            if draft.scene and (is_strong or "critic" in self.care):
                return findings + whole.second_look(reading, indices, self.folder, draft.assumptions, self.model, given)
            # The rules put their own questions to the user.
            return findings + [Finding(-1, "", f"The planner asks: {each.text}") for each in draft.questions]

        reading = first = self._first_reading(reader, blank, indices)
        findings = found_in(reading)
        for _ in range(_ROUNDS["search" if "search" in self.care else "strong" if is_strong else "small"]):
            if not (faults := [each for each in findings if each.feedback]):
                break
            if (mended := reader.mend(reading, faults)) == reading:
                break
            reading, findings = mended, found_in(mended)
        if "vote" in self.care:
            findings += _disagreements(first, reading, indices, reader.read(blank, indices, seed=1))
        if "lessons" in self.care:
            lessons.remember_reading(self.folder.name, reading.passages)
            changed = [new for old, new in zip(first.passages, reading.passages, strict=True) if new != old]
            lessons.learn(self.folder.name, [] if findings else changed[:3], "checker")
        return _with_findings(reading, [each for each in findings if each.question], indices, is_strong)

    def _first_reading(self, reader: Reader, blank: Reading, indices: Sequence[int]) -> Reading:
        size = _PART_CHARACTERS if "parts" in self.care else len(blank.text) + 1
        parts = list(blank.parts)
        for _, batch in groupby(indices, lambda index: (blank.parts[index].span or (0, 0))[0] // size):
            some = list(batch)
            for index, part in zip(some, reader.read(replace(blank, parts=tuple(parts)), some), strict=True):
                parts[index] = part
                self.options.on_part(part)
        return replace(blank, parts=tuple(parts))

    def _sentences(self, text: str) -> list[Sentence]:
        from llmp.reading.values import join_fragments

        has_periods = any(slot.value_kind == "period" for form in self.folder.forms for slot in form.slots)
        return join_fragments(split_sentences(text)) if has_periods else split_sentences(text)

    def _draft(self, reading: Reading) -> Draft:
        return understand(self.folder, replace(reading, findings=()), self.given).draft


def _with_line(reading: Reading, line: str) -> tuple[Reading, Span]:
    return replace(reading, text=f"{reading.text}{line}\n"), (len(reading.text), len(reading.text) + len(line))


def _with_sentences(reading: Reading, sentences: Sequence[Sentence], asked: str) -> Reading:
    spans: dict[str, Span] = {}
    if asked:
        reading, spans[""] = _with_line(reading, asked)
    parts = list(reading.parts)
    for text, heading in sentences:
        reading, spans[text] = _with_line(reading, text)
        parts.append(Part(text, spans[text], by="model", heading=spans.get(heading)))
    return replace(reading, parts=tuple(parts))


def _disagreements(first: Reading, last: Reading, indices: Sequence[int], others: Iterator[Part]) -> Iterator[Finding]:
    for index, other in zip(indices, others, strict=True):
        if meaning(other.statements) not in (meaning(each.parts[index].statements) for each in (first, last)):
            said = "; ".join(map(str, other.statements)) or "nothing"
            yield Finding(index, f'Is "{other.sentence}" understood rightly? A second reading gave: {said}.')


def _with_findings(reading: Reading, findings: list[Finding], indices: Sequence[int], is_strong: bool) -> Reading:
    """What a small model sets aside is not believed: only the checks say which of its words are unread."""
    parts = list(reading.parts)
    for index in () if is_strong else indices:
        parts[index] = replace(
            parts[index], unread=tuple(u for u in parts[index].unread if u.reason == "inexpressible")
        )
    for each in findings:
        parts[each.index] = replace(parts[each.index], unread=(*parts[each.index].unread, *each.unread))
    return Reading(reading.text, tuple(parts), (*reading.findings, *findings))
