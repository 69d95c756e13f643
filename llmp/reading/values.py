"""Where a sentence's values stand. A run of days and hours is one value, so that no part of it can be lost."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from llmp.domain.forms import Statement
from llmp.domain.values import VALUE_KINDS
from llmp.language.numbers import whole_number
from llmp.language.sentences import Sentence
from llmp.language.times.durations import find_durations, parse_duration
from llmp.language.times.hours import Hours
from llmp.language.times.periods import Days, find_stretches, find_times, parse_period
from llmp.language.times.units import DAY, MINUTE, Span
from llmp.language.words import WORD, is_code, is_function_word, singular

_LIST_BREAK = re.compile(r"[,;，、和或]|\b(?:and|or)\b")
_LEAD = re.compile(r"(?:from |从)", re.IGNORECASE)
_GOES_ON = re.compile(r" [A-Za-z]|[^\x00-\x7f，。；！？、）]")
_BEFORE_ONE = re.compile(r"\b(?:at|by|until|till|from|to|for|before|after|takes?|needs?|and) $", re.IGNORECASE)
_BEFORE_TIME = re.compile(r"\b(?:(?:earlier|later) than|until|till|before) $", re.IGNORECASE)
_CLOCK_WORD = re.compile(r"noon|midday|midnight|o'clock|past|quarter|half|\b[ap]\.?m\b|点", re.IGNORECASE)


@lru_cache(maxsize=256)
def value_spans(sentence: str, kind: str) -> list[Span]:
    if kind == "period":
        return [(atoms[0][0], atoms[-1][1]) for atoms in _stretches(sentence)]
    return [
        (start, end)
        for start, end in VALUE_KINDS[kind].find(sentence)
        # "The best one" tells no time.
        if kind in ("count", "decimal")
        or sentence[start:end].casefold() != "one"
        or _BEFORE_ONE.search(sentence[:start])
        if kind != "duration" or not _is_other_number(sentence, start, end)
    ]


@lru_cache(maxsize=256)
def stated_times(sentence: str) -> list[Span]:
    """Hours and lengths of time that can be nothing else, and that a reading therefore has to use."""
    sentence = WORD.sub(lambda word: "x" * len(word[0]) if is_code(word[0]) else word[0], sentence)
    atoms = [atom for stretch in find_stretches(sentence) for atom in stretch]
    exact = [atom for atom in atoms if _is_exact(sentence, atom)]
    clocks = [span for span in find_times(sentence) if _CLOCK_WORD.search(sentence[slice(*span)])]
    spans = sorted({*exact, *clocks, *find_durations(sentence, bare=False)})
    return [a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans)]


def shorten_periods(sentence: str) -> tuple[str, dict[str, str]]:
    """The sentence with each long run cut after its first hours, and the whole run that each short one stands for."""
    shown, wholes = sentence, {}
    for atoms in reversed(_stretches(sentence)):
        start, end = atoms[0][0], atoms[-1][1]
        hours = [index for index, atom in enumerate(atoms) if _is_exact(sentence, atom)]
        cuts = [i for i in hours[:-1] if _LIST_BREAK.search(sentence, atoms[i][1], atoms[i + 1][0])]
        short = sentence[start : atoms[cuts[0]][1]] if cuts else ""
        shorter = shown[:start] + short + shown[end:]
        if short and shorter.count(short) == 1:
            shown, wholes[short] = shorter, sentence[start:end]
    return shown, wholes


def durations_in_digits(sentence: str) -> tuple[str, dict[str, str]]:
    """The sentence with "half an hour" as "30 minutes", and the way back. The model reaches for digits in any case."""
    shown, originals, periods = sentence, {}, value_spans(sentence, "period")
    for start, end in reversed(value_spans(sentence, "duration")):
        words, duration = sentence[start:end], parse_duration(sentence[start:end])
        is_in_period = any(start < last and first < end for first, last in periods)
        if not duration or duration.is_estimate or is_in_period or not re.fullmatch(r"[a-z -]+", words):
            continue
        minutes, rest = divmod(duration.seconds(), MINUTE)
        has_unit = re.search("hour|min", words) and (start, end) in stated_times(sentence)
        # A small bare number may be an hour or a count.
        if not rest and (has_unit or (not duration.unit and minutes > 12)):
            digits = f"{minutes} minutes" if has_unit else str(minutes)
            shown, originals[digits] = shown[:start] + digits + shown[end:], words
    return shown, originals


def join_fragments(sentences: Sequence[Sentence]) -> list[Sentence]:
    """In "Bo is away on Monday. And Friday.", the second sentence only lengthens the list that ends the first."""
    joined: list[Sentence] = []
    for sentence in sentences:
        last = joined[-1].text if joined else ""
        is_fragment = sentence.text.endswith(".") and parse_period(sentence.text[:-1])
        if is_fragment and last.endswith(".") and any(end == len(last) - 1 for _, end in value_spans(last, "period")):
            joined[-1] = joined[-1]._replace(text=f"{last[:-1]}; {sentence.text}")
        else:
            joined.append(sentence)
    return joined


def on_day_of(heading: str, statements: Sequence[Statement], exempt: Sequence[str]) -> list[Statement]:
    """Hours under a heading that names one day are on that day. Statements in the `exempt` forms stay as they are."""
    atoms = [atom for stretch in find_stretches(heading) for atom in stretch]
    if len(atoms) != 1 or not _is_days(heading, atoms[0]):
        return list(statements)
    day = heading[slice(*atoms[0])]

    def dated(kind: str | None, values: tuple[str, ...]) -> tuple[str, ...]:
        has_day = any(_is_days(text, atom) for text in values for run in find_stretches(text) for atom in run)
        if has_day or kind not in ("period", "time"):
            return values
        return (day, *values) if kind == "period" else (f"{day} {values[0]}", *values[1:])

    return [
        each
        if each.form.name in exempt
        else replace(each, fillers={s.name: dated(s.value_kind, each.fillers[s.name]) for s in each.template.slots})
        for each in statements
    ]


def _is_other_number(sentence: str, start: int, end: int) -> bool:
    """A bare number is an hour in "until five", and a count in "two ovens"."""
    if not whole_number(number := sentence[start:end]):
        return False
    noun = re.match(r" ([a-z]{3,})", sentence[end:])
    counts = number[0].isalpha() and noun and not is_function_word(noun[1]) and not noun[1].endswith("ing")
    return bool(counts or _BEFORE_TIME.search(sentence[:start]))


def _stretches(sentence: str) -> list[list[Span]]:
    stretches = []
    for atoms in find_stretches(sentence):
        breaks = [i for i in range(1, len(atoms)) if _LIST_BREAK.search(sentence, atoms[i - 1][1], atoms[i][0])]
        # In "busy 9-10, and on Friday Bo is away", the last item opens the next clause.
        cut = breaks[-1] if breaks and _GOES_ON.match(sentence, atoms[-1][1]) else 0
        stretches += [_without_lead(sentence, part) for part in (atoms[:cut], atoms[cut:]) if part]
    return stretches


def _without_lead(sentence: str, atoms: list[Span]) -> list[Span]:
    """A range needs no "from", which "from noon" does."""
    start, end = atoms[0]
    lead = _LEAD.match(sentence, start)
    return [(lead.end(), end), *atoms[1:]] if lead and parse_period(sentence[lead.end() : end]) else atoms


def _is_days(sentence: str, atom: Span) -> bool:
    return all(isinstance(each, Days) for each in parse_period(sentence[slice(*atom)]) or ())


def _is_exact(sentence: str, atom: Span) -> bool:
    parts = parse_period(sentence[slice(*atom)]) or ()
    return any(isinstance(each, Hours) and not each.is_vague and each.options != ((0, DAY),) for each in parts)


def offered_values(clause: str, kind: str, has_times: bool, counted: Collection[str] = ()) -> list[Span]:
    """The values of one kind, less those that are only a piece of a time or a length, as the 30 of "30 minutes" is.

    `counted` are the words that some form counts. Where "days" is one, the 3 of "3 days" is a count too.
    """
    wholes = stated_times(clause) if has_times and kind in ("count", "decimal", "duration") else []
    if kind == "count":
        wholes = [(start, end) for start, end in wholes if singular(clause[start:end].split()[-1]) not in counted]
    pieces = [
        (start, end)
        for start, end in value_spans(clause, kind)
        if any(first <= start and end <= last and last - first > end - start for first, last in wholes)
    ]
    return [span for span in value_spans(clause, kind) if span not in pieces]
