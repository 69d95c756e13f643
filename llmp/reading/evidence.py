"""What a sentence still has to give, as its statements are written one by one."""

import re
from collections import Counter
from collections.abc import Sequence

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.language.times.units import Span
from llmp.language.words import HAN, is_function_word, mentioned, name_words
from llmp.reading.spans import value_spans

_CLAUSE_BREAK = re.compile(r"[,;，；]|\b(?:but|except|apart|other than|while|whereas|and|otherwise)\b", re.IGNORECASE)
_DENIES = re.compile(r"\b(?:no|not|nothing|never|neither|without|empty)\b|n't\b|[不没空]", re.IGNORECASE)


class Evidence:
    def __init__(self, sentence: str) -> None:
        self.may_repeat = True
        self._sentence = sentence
        self._words = Counter(_stems(sentence))
        self._taken: list[tuple[Span, str]] = []

    def values(self, form: Form, kind: str) -> list[str]:
        """One value may serve several things, as in "both take an hour", but it has only one meaning."""
        spans = self._open_spans(form, kind)
        spans = spans if self.may_repeat else self._unused(spans)
        return list(dict.fromkeys(self._sentence[slice(*span)] for span in spans))

    def passes_over(self, statement: Statement) -> bool:
        """Whether the statement repeats a value while another, which would fit, is unused."""
        for slot, words in statement.filled():
            spans = self._open_spans(statement.form, slot.value_kind) if slot.value_kind else []
            texts, unused = ([self._sentence[slice(*span)] for span in each] for each in (spans, self._unused(spans)))
            if unused and words in texts and words not in unused:
                return True
        return False

    def is_fresh(self, statement: Statement) -> bool:
        """Whether the statement has a word of the sentence that no earlier one used up."""
        return any(self._words[stem] > 0 for stem in _stems(str(statement)))

    def spells_out(self, form: Form) -> bool:
        """Whether the sentence has all the words of a form that has no slots."""
        stems = _stems(str(form.templates[0]).rpartition(": ")[2])
        return not form.slots and len(stems) > 1 and all(stem in self._words for stem in stems)

    def use(self, statement: Statement) -> None:
        self._words.subtract(_stems(str(statement)))
        for slot, words in statement.filled():
            spans = self._open_spans(statement.form, slot.value_kind) if slot.value_kind else []
            taken = {span for span, _ in self._taken}
            # A list of periods comes back as one filler.
            for text in {words, *words.split(", ")}:
                matching = [span for span in spans if self._sentence[slice(*span)] == text]
                self._taken += [(span, statement.form.name) for span in sorted(matching, key=taken.__contains__)[:1]]

    def _unused(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if all(span != taken for taken, _ in self._taken)]

    def _open_spans(self, form: Form, kind: str) -> list[Span]:
        others = [span for span, name in self._taken if name != form.name]
        return [
            (start, end)
            for start, end in value_spans(self._sentence, kind)
            if not any(start < taken_end and taken_start < end for taken_start, taken_end in others)
            and not _is_barred(form, self._clause_of(start, end))
        ]

    def _clause_of(self, start: int, end: int) -> str:
        """The words of its clause that lead up to a value. Chinese says after a time what holds then."""
        following = _CLAUSE_BREAK.split(self._sentence[end:])[0] if re.search(f"[{HAN}]", self._sentence) else ""
        return f"{_CLAUSE_BREAK.split(self._sentence[:start].rstrip(', '))[-1]} {following}"


def cued(forms: Sequence[Form], text: str) -> list[Form]:
    """The forms that the text is open to. A barring cue closes a form with values only to those in its clause."""

    def is_open(form: Form) -> bool:
        wanted = [cue for cue in form.cues if not cue.startswith("!")]
        wanted += form.signs if wanted else ()
        has_values = any(slot.value_kind for slot in form.slots)
        return (not wanted or any(has_cue(text, cue) for cue in wanted)) and (has_values or not _is_barred(form, text))

    return list(filter(is_open, forms))


def signed(forms: Sequence[Form], passage: Passage) -> list[Form]:
    """The forms that a sign calls for, where no statement answers that sign yet. A sign that is denied is none."""
    clauses = [clause for clause in _CLAUSE_BREAK.split(passage.sentence) if not _DENIES.search(clause)]
    answered = {sign for each in passage.statements for sign in each.form.signs}
    # "The door to the den is locked" is answered by any statement that relates two rooms.
    related = {_relation(each.form) for each in passage.statements} - {None}
    unanswered = [form for form in forms if _relation(form) not in related]
    return [
        form for form in unanswered if any(has_cue(c, sign) for sign in set(form.signs) - answered for c in clauses)
    ]


def signed_statement(forms: Sequence[Form], passage: Passage) -> Statement | None:
    """What a sign says of one thing, where its clause names just one of those that the statements speak of."""
    names = [name for each in passage.statements for name in each.names()]
    for form in signed(forms, passage):
        clauses = [c for c in _CLAUSE_BREAK.split(passage.sentence) if any(has_cue(c, sign) for sign in form.signs)]
        named = mentioned(" ".join(clauses), names)
        is_of_one = [(slot.shape != "ordered", slot.value_kind) for slot in form.slots] == [(True, None)]
        if is_of_one and len(named) == 1 and form.is_goal == passage.statements[-1].form.is_goal:
            return Statement.plain(form, {form.slots[0].name: (named[0],)})
    return None


def better_cued(statement: Statement, forms: Sequence[Form], sentence: str) -> list[Form]:
    """Where the statement's form owes its turn to a cue far from its value, the forms that have one beside it."""
    values = [words for slot, words in statement.filled() if slot.value_kind]
    near = " ".join(clause for clause in _CLAUSE_BREAK.split(sentence) if any(each in clause for each in values))
    if not near or cued([statement.form], near):
        return []
    return [form for form in cued(forms, near) if not cued([form], "")]


def _relation(form: Form) -> tuple[object, ...] | None:
    is_of_objects = len(form.slots) > 1 and not any(slot.value_kind for slot in form.slots)
    return (form.is_goal, *(slot.types for slot in form.slots)) if is_of_objects else None


def _is_barred(form: Form, text: str) -> bool:
    """ "Not free" does not bar what "free" bars."""
    barring = [cue[1:] for cue in form.cues if cue.startswith("!")]
    return any(
        has_cue(text, cue) and not any(has_cue(text, f"{denial} {cue}") for denial in ("not", "not be", "没", "不"))
        for cue in barring
    )


def has_cue(text: str, cue: str) -> bool:
    """A cue that ends in * is the start of a word."""
    words = re.sub(r"(?:n't|(?<=\bcan)not) ", " not ", f" {' '.join(name_words(text))} ")
    return f" {' '.join(name_words(cue))}{'' if cue.endswith('*') else ' '}" in words


def _stems(text: str) -> list[str]:
    words = [word for word in name_words(text) if not is_function_word(word) and word != "of"]
    return [re.sub(r"(?<=[^\W\d]{3})e?s$", "", word) for word in words]
