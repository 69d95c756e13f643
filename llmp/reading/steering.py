"""After each line that a small model writes for a sentence, decide what it may or must write next."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.language.words import fold, name_words, words_of
from llmp.reading.demands import speaks_of_all, unmet, unread_rest
from llmp.reading.evidence import Evidence, better_cued, signed, signed_statement
from llmp.reading.exceptions import exempts, forms_for_the_others, undescribed, unread, without_exceptions
from llmp.reading.grammar import Wording, line_grammar
from llmp.reading.guards import counts_in, left_out, names_in, unused_days, unused_lengths, unused_values
from llmp.reading.judging import BENT, Attempt, Judge, is_made_up
from llmp.reading.rolls import without_listings

_UNSURE = 0.25
_ASKS = re.compile(r"^(?:what|how|which|when|\w+est)\b[^,]*\?$|^[^，]*(?:多少|多久|怎么|如何)[^，]*？$", re.IGNORECASE)


class Steering:
    """A line is owed where the sentence's words call for it, and urged where code only suspects a gap."""

    def __init__(
        self, sentence: str, forms: list[Form], wording: Wording, before: Sequence[Passage], known: Collection[str]
    ) -> None:
        self.attempt = Attempt()
        self.is_urged = False
        self._so_far = Passage(sentence, self.attempt.statements)
        self._forms, self._wording, self._known = forms, wording, known
        self._evidence = Evidence(sentence)
        self._judge = Judge(sentence, wording.shared, self._evidence, before)
        self._insisted: list[Form] = []
        self._missing = _missing(self._so_far, known)

    def grammar(self) -> str | None:
        offered = self._insisted or _open_forms(self._forms, self._so_far, self._missing)
        return line_grammar(offered, self._wording, self._evidence, self._may_stop() and not self._insisted)

    def goes_on_after(self, line: str, statement: Statement | None, chance: float) -> bool:
        """Takes the line if it belongs to the sentence. False if nothing calls for another."""
        if statement and self.is_urged and is_made_up(statement, self._so_far):
            statement = None
        if statement and (self._turns_back(statement, chance) or self._takes(statement, chance)):
            return True
        is_unfinished = self._missing or signed(self._forms, self._so_far)
        if self._wording.has_lists and chance < BENT and _has_list(line, statement) and is_unfinished:
            # The model tried to put a second statement on the line.
            self._wording = replace(self._wording, has_lists=False)
            return True
        if self._insisted:
            return False
        if (evident := signed_statement(self._forms, self._so_far)) and self._takes(evident, 1.0):
            return True
        self._insisted = _owed(
            self._so_far, self._known, [f for f in self._forms if not statement or f != statement.form]
        )
        return bool(self._insisted)

    def urges(self, has_stopped: bool, would_write: Callable[[], bool], is_objected_to: bool) -> bool:
        """Whether to have the model try one more line, although nothing calls for it."""
        statements = self.attempt.statements
        if self._insisted:
            return False
        if has_stopped and self._may_stop() and _may_be_unread(self._so_far) and would_write():
            self._insisted = self._forms
        elif is_objected_to and statements and all(each.form.is_goal for each in statements):
            # "The mug in the hall goes to the den" is easily read for its goal alone.
            self._insisted = [form for form in self._forms if not form.is_goal]
            ends = {word for each in statements for name in each.names()[-1:] for word in name_words(name)}
            ends -= {word for each in statements for name in each.names()[:1] for word in name_words(name)}
            words = [word for word in words_of(self._so_far.sentence) if fold(word) not in ends]
            self._wording = replace(self._wording, shared=" ".join(words))
        self.is_urged = bool(self._insisted)
        return self.is_urged

    def _may_stop(self) -> bool:
        return not self._missing and bool(
            self.attempt.statements or not any(map(self._evidence.spells_out, self._forms))
        )

    def _turns_back(self, statement: Statement, chance: float) -> bool:
        """A line is asked for again where a better form, or a better place for its value, may exist."""
        if not self._insisted and (general := forms_for_the_others(statement, self._so_far, self._known, self._forms)):
            self._insisted = general
            return True
        if self._evidence.may_repeat and chance < _UNSURE and self._evidence.passes_over(statement):
            # The model wanted to write the other value its own way, as "9:30" for "half past nine".
            self._evidence.may_repeat = False
            return True
        if chance < BENT and not self._insisted and not self._is_owed(statement):
            rivals = better_cued(statement, self._forms, self._so_far.sentence)
            self._insisted = _with_values(signed(self._forms, self._so_far)) or _with_values(rivals)
            return bool(self._insisted)
        return False

    def _takes(self, statement: Statement, chance: float) -> bool:
        is_owed, with_it = (
            self._is_owed(statement),
            Passage(self._so_far.sentence, [*self.attempt.statements, statement]),
        )
        line = without_exceptions(statement, with_it, self._known)
        if not line or not self._judge.accepts(line, chance, self.attempt.statements, self._missing, is_owed):
            return False
        self.attempt.revise(lambda each: without_exceptions(each, with_it, self._known))
        self.attempt.add(line, chance, self.is_urged or self._judge.is_hunch(line, chance, is_owed))
        self._evidence.use(line)
        if undescribed(self._so_far, self._known):
            # The others are done with, but the model would go on about them.
            self._wording = replace(self._wording, own=self._so_far.sentence, shared=self._so_far.sentence)
        self._insisted, self.is_urged, self._missing = [], False, _missing(self._so_far, self._known)
        return True

    def _is_owed(self, statement: Statement) -> bool:
        return bool((self._insisted and not self.is_urged) or signed([statement.form], self._so_far))


def _missing(so_far: Passage, known: Collection[str]) -> list[str]:
    covers_all = any(speaks_of_all(each.form) and not each.form.slots for each in so_far.statements)
    return unused_values(so_far, known) if covers_all else left_out(without_listings(so_far), known)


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
    names = [*known, *names_in([so_far])]
    if unused_values(so_far, known) or unused_days(so_far, names, forms) or unused_lengths(so_far, names, forms):
        return _with_values(forms)
    if unread(so_far, known) and any(map(exempts, forms)):
        return list(filter(exempts, forms))
    if unread_rest(so_far):
        return list(filter(speaks_of_all, forms))
    demands = [demand for _, demand in unmet(so_far, names)]
    return [form for form in forms if any(demand.is_met_by(form) for demand in demands)] or signed(forms, so_far)
