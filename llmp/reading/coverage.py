"""Which words of a clause no statement explains.

A word is explained when a slot holds it, when a form or worked example of the clause's statements has it, or when it
carries no meaning. Names, numbers, negations and words of order or time always carry meaning.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from llmp.domain.forms import Statement
from llmp.language.lexicons import LEXICON
from llmp.language.numbers import whole_number
from llmp.language.words import fold, has_any, is_code, name_key, singular
from llmp.reading.matching import Match, Word, fillers_of, match, stems
from llmp.reading.values import stated_times
from llmp.reading.vocabulary import NEUTRAL, PRONOUNS, PROPER_NAME, WISHES, Vocabulary, is_proper

_MARK = re.compile("[,;，；]")
_PLACED = re.compile(rf"\b(?:{'|'.join(sorted(LEXICON.directions))}) the $")


class Names:
    """The names read so far, and the types of the slots that each has stood in."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self.spellings: dict[str, str] = {}
        self._types: dict[str, set[str]] = defaultdict(set)
        self._runs: set[tuple[str, ...]] = set()
        self.counted: set[str] = set()
        self._settled: set[tuple[str, ...]] = set()
        self.add(statements)

    def add(self, statements: Iterable[Statement]) -> None:
        for statement, slot, name in fillers_of(statements := list(statements)):
            if not slot.value_kind:
                if any(each.value_kind == "count" for each in statement.form.slots):
                    self.counted.add(name)
                self.spellings.setdefault(name_key(name), name)
                self._types[name_key(name)].update(slot.types)
                self._runs.add(tuple(stems(name)))
        self._settled.update(each for statement in statements for each in _subjects(statement))

    def settles(self, statement: Statement, others: Sequence[Statement]) -> bool:
        """Whether what it decides, such as where a thing starts, has been decided by these or by the `others`."""
        own = set(_subjects(statement))
        return bool(own & self._settled or own.intersection(each for its in others for each in _subjects(its)))

    def types_of(self, name: str) -> set[str]:
        return self._types.get(name_key(name), set())

    def of_type(self, kind: str) -> list[str]:
        return [name for key, name in self.spellings.items() if kind in self._types[key]]

    def among(self, words: Sequence[Word]) -> set[Word]:
        """The words that spell one of the names."""
        keys = ["".join(stems(word.text)) for word in words]
        runs = ((at, end) for at in range(len(keys)) for end in range(at + 1, min(at + 6, len(keys)) + 1))
        return {word for at, end in runs if tuple(keys[at:end]) in self._runs for word in words[at:end]}


def _subjects(statement: Statement) -> Iterator[tuple[str, ...]]:
    for each in statement.split() if statement.form.settles else ():
        yield (each.form.settles[0], *(name_key("".join(each.fillers.get(s, ()))) for s in each.form.settles[1:]))


def unexplained(clause: str, statements: Sequence[Statement], vocabulary: Vocabulary, names: Names) -> list[Word]:
    """In the clause's order. A word that leads up to the wrong slot, as "under" may, is not explained."""
    found, is_negated = match(clause, statements), has_any(clause, LEXICON.negations)
    taught = vocabulary.words_for(statements, is_negated)
    if not any(has_any("".join(each.literals), LEXICON.marked) for each in statements):
        # "Each" and "both" speak of several things, and one statement about one thing does not explain them.
        taught -= LEXICON.totals if found.lacking else LEXICON.totals - {"all"}
    free = NEUTRAL | vocabulary.kinds | (PRONOUNS if statements else set())
    has_goals = any(form.is_goal for form in vocabulary.forms)
    if not has_goals or any(each.form.is_goal for each in statements):
        free |= WISHES
    fixed = set(stems(" ".join(literal for each in statements for literal in each.literals)))
    named = {word for word in names.among(found.left) if not fixed.issuperset(stems(word.text))}
    # "We have one saw and a lathe" says no more than that these exist.
    ones = {word for word, after in pairwise(found.words) if whole_number(word.text) == 1 and after in named}
    introduces = not statements and (ones or has_any(clause, LEXICON.introductions))
    is_heading = clause.endswith((":", "："))
    firm, loose = [word for word in vocabulary.misled(found) if word in found.left], []
    for word in found.left:
        key = singular(word.text)
        if (introduces and word in ones) or _counts_names(word, found, statements, names):
            continue
        if word in named and key not in vocabulary.kinds and fold(word.text) not in LEXICON.speaker:
            firm += [] if introduces and not has_any(clause, LEXICON.directions | {"in", "at"}) else [word]
        elif (
            (key in vocabulary.kinds and not fixed.issuperset(stems(word.text)) and _is_listed(word, found))
            or is_label(word, clause)
            or _is_listed_speaker(word, clause)
            or (whole_number(word.text) or 0) > 1
        ):
            firm.append(word)
        elif key not in free and key not in taught and not (is_proper(word, clause) and PROPER_NAME in taught):
            loose.append(word)
    for _, group in groupby(loose, lambda word: len(_MARK.findall(clause, 0, word.start))):
        words = list(group)
        firm += (
            []
            if vocabulary.is_aside({singular(w.text) for w in words}, is_negated, bool(statements), is_heading)
            else words
        )
    return sorted(set(firm), key=lambda word: word.start)


def owed(clause: str, left: Sequence[Word], vocabulary: Vocabulary, names: Names) -> list[Word]:
    """Those of the words that surely belong in a statement: names, as in "from the shed", times and signals."""
    times, named = stated_times(clause) if vocabulary.has_times else [], names.among(left)
    return [
        word
        for word in left
        if word in named
        or is_label(word, clause)
        or is_proper(word, clause)
        or word.touches(times)
        or singular(word.text) in vocabulary.slotless_signals
        or (_PLACED.search(clause, 0, word.start) and singular(word.text) not in vocabulary.known)
    ]


def is_label(word: Word, clause: str) -> bool:
    """Such as "b4", "12", or the B of "on B"."""
    is_letter = len(word.text) == 1 and word.text.isupper() and word.text != "I"
    return is_code(word.text) or word.text[0].isdigit() or (is_letter and (word.text != "A" or is_proper(word, clause)))


def _is_listed(word: Word, found: Match) -> bool:
    """In "the robot and the mug", a type's word is a thing of its own. In "block A and block B" it is not."""
    words = [each for each in found.words if each not in found.left or fold(each.text) not in LEXICON.articles]
    if word not in words:
        return False
    marks = ["name" if each not in found.left else "and" if fold(each.text) == "and" else "" for each in words]
    at = words.index(word) + 2
    before, previous, _, following, after = ["", "", *marks, "", ""][at - 2 : at + 3]
    return "name" not in (previous, following) and ("and", "name") in ((previous, before), (following, after))


def _is_listed_speaker(word: Word, clause: str) -> bool:
    """In "Ann and I", "me and Ann" and "so am I", the user is one of the names."""
    is_listed = re.search(r"(?:[A-Z]\w+ and|\b(?:am|do)) $", clause[: word.start]) or re.match(
        " and [A-Z]", clause[word.end :]
    )
    return fold(word.text) in LEXICON.speaker and bool(is_listed)


def _counts_names(word: Word, found: Match, statements: Sequence[Statement], names: Names) -> bool:
    """As "both" does beside a list, and "three blocks" does where three are named."""
    lengths = {len(each.fillers[s.name]) for each in statements for s in each.template.slots if not s.value_kind}
    if fold(word.text) in LEXICON.totals:
        return max(lengths, default=0) > 1 or len({each.form for each in statements}) < len(statements)
    if not (number := whole_number(word.text)):
        return False
    following = found.words[found.words.index(word) + 1 :][:1]
    if following and len(names.of_type(singular(following[0].text))) == number:
        return True
    return number > 1 and number in lengths and word.text.isalpha() and set(following) <= set(found.left)
