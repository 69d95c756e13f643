"""Have a small model write a sentence's statements a line at a time, with code judging each line before the next.

The model goes on with a read-back: `# sentence`, its statements, the next `# sentence`. That spares each sentence the
dozen tokens of a chat turn.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, list_forms
from llmp.domain.statements import Passage, parse_statement, write_readback
from llmp.domain.values import TIME_KINDS
from llmp.domain.words import name_words
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.prompts import prompt
from llmp.reading.demands import speaks_of_all, unmet, unread_rest
from llmp.reading.evidence import Evidence, cued, signed
from llmp.reading.grammar import NEXT_SENTENCE, Wording, line_grammar, without_stop
from llmp.reading.guards import counts_in, left_out, names_in, points_elsewhere, unused_values
from llmp.reading.judging import BENT, PLAUSIBLE, Attempt, Judge, is_made_up
from llmp.reading.moods import fitting
from llmp.reading.route import Manner
from llmp.reading.slips import mended
from llmp.reading.spans import stated_times

_NEXT_TASK = Message("user", "Next task.")
_MAX_LINES = 80
_THOUGHT_TOKENS = 60
_ASKS = re.compile(r"^(?:what|how|which|when|\w+est)\b[^,]*\?$|^[^，]*(?:多少|多久|怎么|如何)[^，]*？$", re.IGNORECASE)
_TAKES_BACK = re.compile(
    r"\b(?:actually|sorry|instead|correction|no wait|wait,|scratch that|make (?:that|it)|i mean[t]?|oops"
    r"|changed?|has since|on second thoughts?)\b|其实|不对|改成|改为|更正|说错",
    re.IGNORECASE,
)


class LineWriter:
    """`lessons` are worked examples for this task alone."""

    def __init__(self, folder: DomainFolder, model: Model, lessons: Sequence[Passage] = ()) -> None:
        self._folder, self._model = folder, model
        system = Message("system", prompt("stepwise", summary=folder.summary, forms=list_forms(folder.forms)))
        self._prefix = (system, *(turn for example in folder.examples for turn in _turns(example)))
        self._lessons = _turns(lessons) if lessons else ()
        self.has_times = any(slot.value_kind in TIME_KINDS for form in folder.forms for slot in form.slots)

    def write(
        self, sentence: str, heading: str, before: Sequence[Passage], known: Collection[str], manner: Manner
    ) -> Attempt | None:
        """None if a line ran past its limit, since a cut reply is never a whole reading."""
        forms = cued(fitting(self._folder.forms, sentence, heading, before), f"{heading} {sentence}")
        forms = [form for form in forms if form != manner.without]
        wording, evidence, attempt = self._wording(sentence, before, known), Evidence(sentence), Attempt()
        text = f"{write_readback(before)}\n# {sentence} {manner.note}".strip() + "\n"
        if manner.thinks:
            text += "In plain words, this means:"
            text += f"{self._complete(text, _THOUGHT_TOKENS, 'root ::= [^#]+', manner).text.rstrip()}\n"
        judge = Judge(sentence, wording.shared, evidence, before)
        insisted, is_urged = list[Form](), False
        for _ in range(_MAX_LINES):
            so_far = Passage(sentence, attempt.statements)
            missing = _missing(so_far, known)
            may_stop = not missing and (bool(attempt.statements) or not any(map(evidence.spells_out, forms)))
            offered = insisted or _open_forms(forms, so_far, missing)
            if not (grammar := line_grammar(offered, wording, evidence, may_stop and not insisted)):
                break
            limit = 12 + len(sentence.encode()) // 3 if is_urged else 30 + 2 * len(sentence.encode()) // 3
            reply = self._complete(text, limit, grammar, manner)
            line, chance = reply.text.strip(), 1.0 if reply.confidence is None else reply.confidence
            statement = None if reply.cut_off or line in ("", NEXT_SENTENCE) else parse_statement(line, forms)
            # A model that was made to go on may have nothing to say, and then says it at length.
            if not statement and line not in ("", NEXT_SENTENCE) and chance >= BENT and not is_urged:
                return None
            statement = statement and mended(statement, sentence, self._folder, before)
            is_owed = bool(insisted and not is_urged) or bool(statement and signed([statement.form], so_far))
            statement = None if statement and is_urged and is_made_up(statement, so_far) else statement
            if statement and judge.accepts(statement, chance, attempt.statements, missing, is_owed):
                attempt.add(statement, chance, is_urged or judge.is_hunch(statement, chance, is_owed))
                evidence.use(statement)
                text, insisted, is_urged = f"{text}{statement}\n", [], False
            elif (
                wording.has_lists
                and chance < BENT
                and _has_list(line, statement)
                and (missing or signed(forms, so_far))
            ):
                # The model tried to put a second statement on the line.
                wording = replace(wording, has_lists=False)
            elif insisted:
                break
            elif owed := _owed(so_far, known, [form for form in forms if not statement or form != statement.form]):
                insisted = owed
            elif may_stop and not statement and _may_be_unread(so_far) and self._would_write(text, grammar, manner):
                insisted, is_urged = forms, True
            elif manner.note and attempt.statements and all(each.form.is_goal for each in attempt.statements):
                # "The mug in the hall goes to the den" is easily read for its goal alone.
                insisted, is_urged = [form for form in forms if not form.is_goal], True
            else:
                break
        else:
            return None
        return attempt.without_echoes(sentence)

    def _would_write(self, text: str, grammar: str, manner: Manner) -> bool:
        """Stopping is one token, while the chance of a fact is split among its openings. So a stop can win unfairly."""
        chance = self._complete(text, 1, without_stop(grammar), manner).confidence
        return chance is not None and chance >= PLAUSIBLE

    def _complete(self, text: str, max_tokens: int, grammar: str, manner: Manner) -> Reply:
        return self._model.complete(
            Request(
                messages=(*self._prefix, *self._lessons, _NEXT_TASK, Message("assistant", text)),
                max_tokens=max_tokens,
                grammar=grammar,
                fixed_messages=len(self._prefix),
            ).sampled(manner.seed)
        )

    def _wording(self, sentence: str, before: Sequence[Passage], known: Collection[str]) -> Wording:
        own = self._without_times(sentence)
        recent = list(known)[-200:]
        # "I'm busy" and "my diary" speak of the user, with no bare "I" to copy.
        speaker = ["I"] if self._folder.speaker else []
        shared = " ".join([own, *speaker, *recent, *(self._without_times(each.sentence) for each in before[-3:])])
        words = set(name_words(own))
        longer = [name for name in recent if words & set(name_words(name))]
        own = shared if points_elsewhere(sentence) else " ".join([own, *longer])
        return Wording(own, shared, may_correct=bool(_TAKES_BACK.search(sentence)))

    def _without_times(self, sentence: str) -> str:
        for start, end in stated_times(sentence) if self.has_times else ():
            sentence = sentence[:start] + "," * (end - start) + sentence[end:]
        return sentence


def _turns(example: Sequence[Passage]) -> tuple[Message, Message]:
    return _NEXT_TASK, Message("assistant", write_readback(example) + "\n")


def _missing(so_far: Passage, known: Collection[str]) -> list[str]:
    covers_all = any(speaks_of_all(each.form) and not each.form.slots for each in so_far.statements)
    return unused_values(so_far, known) if covers_all else left_out(so_far, known)


def _open_forms(forms: list[Form], so_far: Passage, missing: Sequence[str]) -> list[Form]:
    """ "Nine crates" calls for a count, and not for a fact about Crate 9."""
    is_count_left = so_far.statements and missing and set(missing) <= set(counts_in(so_far.sentence))
    return _with_values(forms) if is_count_left else forms


def _may_be_unread(so_far: Passage) -> bool:
    """After a heading, the model is eager to guess the lines under it, and after a question to answer it."""
    return not so_far.statements and not so_far.sentence.endswith((":", "：")) and not _ASKS.search(so_far.sentence)


def _has_list(line: str, statement: Statement | None) -> bool:
    return ", " in line and (not statement or any(slot.shape == "each" for slot in statement.template.slots))


def _with_values(forms: Sequence[Form]) -> list[Form]:
    return [form for form in forms if any(slot.value_kind for slot in form.slots)]


def _owed(so_far: Passage, known: Collection[str], forms: Sequence[Form]) -> list[Form]:
    """The forms that could take up a value or a rule which the sentence has, and its statements lack."""
    if unused_values(so_far, known):
        return _with_values(forms)
    if unread_rest(so_far):
        return list(filter(speaks_of_all, forms))
    demands = [demand for _, demand in unmet(so_far, [*known, *names_in([so_far])])]
    return [form for form in forms if any(demand.is_met_by(form) for demand in demands)] or signed(forms, so_far)
