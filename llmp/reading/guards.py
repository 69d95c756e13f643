"""Notice what a reading left out of a sentence, and what it added."""

import re
from collections.abc import Collection, Iterable, Sequence

from llmp.domain.forms import UNNAMED, Form, Statement
from llmp.domain.statements import Passage
from llmp.language.numbers import NUMBER, whole_number
from llmp.language.words import HAN, fold, is_function_word, mentioned, name_key, name_words, words_of
from llmp.reading.demands import turning_round
from llmp.reading.evidence import signed
from llmp.reading.exceptions import left_alone
from llmp.reading.grammar import name_vocabulary
from llmp.reading.lists import is_code
from llmp.reading.spans import named_days, stated_times

# With one of these, a sentence can speak of things that it does not name. So can any Chinese sentence.
_POINTING_WORDS = frozenset(
    """
    it they them he him she her both each all every everything everyone these those former latter
    rest other others remaining same lot back return swap
    """.split()  # noqa: SIM905
)
# These can supply one of a statement's names, but never all.
_HINTING_WORDS = frozenset({"its", "their", "his", "one", "ones", "there", "i", "me", "my", "we", "our"})
_LIMIT = re.compile(
    rf"\b(?:only|at most|up to|no more than|maximum of) ({NUMBER})\b|\b({NUMBER}) (?:\w+ )?at (?:most|once|a time)\b",
    re.IGNORECASE,
)
_COUNTED = re.compile(rf"(?<![\w-])({NUMBER}) (\w+)s\b", re.IGNORECASE)
_SMALL_WORDS = frozenset({"a", "of", "past", "starting", "around", "later", "earlier", "up", "从", "到", "的"})


def names_in(passages: Iterable[Passage]) -> list[str]:
    return list(dict.fromkeys(name for passage in passages for each in passage.statements for name in each.names()))


def claims_of(statements: Iterable[Statement]) -> frozenset[tuple[str, ...]]:
    """What the statements say, however it is worded and grouped: for each claim, its form and what fills it."""
    claims = (claim for statement in statements for claim in statement.split())
    return frozenset((claim.form.name, *(name_key(words) for _, words in claim.filled())) for claim in claims)


def points_elsewhere(sentence: str, plainly: bool = False) -> bool:
    words = {word.partition("'")[0] for word in name_words(sentence)}
    is_plain = words & _POINTING_WORDS or turning_round(sentence) or re.search(f"[{HAN}]", sentence)
    return bool(is_plain or (not plainly and words & _HINTING_WORDS))


def left_out(passage: Passage, known: Collection[str]) -> list[str]:
    """Times, known names, numbers and codes that the sentence has and its statements lack."""
    used = _words_used(passage.statements)
    missing = unused_values(passage, known)
    spared = left_alone(passage, known)
    missing += [name for name in mentioned(passage.sentence, known) if not _is_used(name, used) and name not in spared]
    covered = used | {word for name in (*missing, *spared) for word in name_words(name)}
    # "Gate 4 (G4)" names one thing twice.
    covered |= {n for n, code in re.findall(r"(\d+) \((\w+)\)", passage.sentence) if fold(code) in used}
    has_proper_names = any(name.istitle() and not re.search(r"\d", name) for name in known)
    for position, word in enumerate(words_of(passage.sentence)):
        is_proper = has_proper_names and position > 0 and word.istitle() and word != "I"
        is_marked = any(map(str.isdigit, word)) or (is_proper and not is_function_word(word))
        whole = name_words(word)[0]
        if is_marked and whole not in covered and not (whole[0].isdigit() and set(whole.split("-")) <= covered):
            missing.append(word)
    return list(dict.fromkeys(missing))


def unused_values(passage: Passage, known: Collection[str]) -> list[str]:
    """Times, lengths of time, limits, and numbers of something that has a name."""
    used = _words_used(passage.statements)
    times = [passage.sentence[start:end] for start, end in stated_times(passage.sentence)]
    limits = [found[1] or found[2] for found in _LIMIT.finditer(passage.sentence)]
    plain = {name_key(name).removesuffix("s") for name in (*known, *names_in([passage]))}
    limits += [number for number, noun in _COUNTED.findall(passage.sentence) if fold(noun) in plain]
    return [number for number in limits if fold(number) not in used and whole_number(number) != 1] + [
        time
        for time in times
        if not all(
            set(word.split("-")) <= used or is_function_word(word) or word in _SMALL_WORDS for word in name_words(time)
        )
    ]


def unused_days(passage: Passage, known: Collection[str], forms: Sequence[Form]) -> list[str]:
    """Days that a sentence about something known names, where some form could hold them."""
    has_periods = any(slot.value_kind == "period" for form in forms for slot in form.slots)
    if not has_periods or not mentioned(passage.sentence, known):
        return []
    stated = " ".join(map(str, passage.statements))
    return [day for day in named_days(passage.sentence) if not mentioned(stated, [day])]


def unused_lengths(passage: Passage, known: Collection[str], forms: Sequence[Form]) -> list[str]:
    """Numbers that count and label nothing, as in "and gluing takes 4", where some form could hold a duration."""
    if not any(slot.value_kind == "duration" for form in forms for slot in form.slots):
        return []
    alone = re.findall(r"\b[a-z]+ (\d+)(?=[.,;]?$|[.,;] | (?:and|then|on|in|at|for)\b)", passage.sentence)
    return [number for number in left_out(passage, known) if number in alone] if passage.statements else []


def counts_in(sentence: str) -> list[str]:
    """The numbers that stand only before a plural."""
    counts = [number for number, noun in _COUNTED.findall(sentence) if len(noun) > 3]
    return [number for number in counts if counts.count(number) == words_of(sentence).count(number)]


def borrowed(statement: Statement, sentence: str) -> list[bool]:
    """For each name and value of the statement, whether it comes from outside the sentence."""
    words = _with_parts(name_words(sentence))
    words |= {word.removesuffix("s") for word in words}
    return [not _is_used(filler, words) for _, filler in statement.filled() if filler != UNNAMED]


def untraceable(statements: Sequence[Statement], text: str) -> list[str]:
    """Names and values with a word that is nowhere in the text."""
    vocabulary = {fold(word) for word in name_vocabulary(text)} | set(name_words(text)) | {"i"}
    vocabulary |= {word.removesuffix(ending) for word in vocabulary for ending in ("s", "es")}
    squeezed = name_key(text)
    return list(
        dict.fromkeys(
            words
            for statement in statements
            for slot, words in statement.filled()
            if words != UNNAMED
            and name_key(words) not in squeezed
            # A number may tell apart things that the text only counts, as in "towel 2".
            and not all(
                word in vocabulary or _numbers_a_name(word, words, slot.value_kind) for word in name_words(words)
            )
        )
    )


def is_faithful(again: Passage, before: Passage, known: Collection[str]) -> bool:
    """A second reading may not clear an objection by dropping a name, a goal or a sign, or by inventing a name."""

    def goal_names(passage: Passage) -> set[str]:
        return {name_key(name) for each in passage.statements if each.form.is_goal for name in each.names()}

    new_names = set(names_in([again])) - set(names_in([before]))
    return (
        set(left_out(again, known)) <= set(left_out(before, known))
        and not signed([each.form for each in before.statements], again)
        and len(goal_names(again)) >= len(goal_names(before))
        and len(mentioned(again.sentence, new_names)) == len(new_names)
    )


def _words_used(statements: Iterable[Statement]) -> set[str]:
    return _with_parts(word for statement in statements for word in name_words(str(statement)))


def _with_parts(words: Iterable[str]) -> set[str]:
    """The parts of "9-10" and of "Prep-Hall" are words too. Those of "K-1" are not."""
    return {part for word in words for part in (word, *(() if is_code(word) else re.split("[-/]", word)))}


def _numbers_a_name(word: str, name: str, value_kind: str | None) -> bool:
    return not value_kind and word.isdigit() and word != name


def _is_used(name: str, used: set[str]) -> bool:
    """A short form counts, as "red" does for "red block", but "Block 3" does not count for "Block 4"."""
    words = name_words(name)
    indices = [word for word in words if any(map(str.isdigit, word)) or len(word) == 1]
    return set(indices) <= used if indices else bool(set(words) & used)
