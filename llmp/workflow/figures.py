"""Check a model's text against tools' outputs: each figure must be in one, and beside the right name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from llmp.language.numbers import NUMBER, whole_number
from llmp.language.words import mentioned
from llmp.workflow.rankings import Ranking, is_name, misranked, rankings_in

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join("(?-i:May)" if name == "may" else f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "万": 4, "million": 6, "亿": 8, "billion": 9, "bn": 9, "trillion": 12}
_SCALE = "|".join(_SCALES)
_SIGN = r"(?<![^\s(:$€£])[-−]"
_WHOLE = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d)"
_FRACTION = r"(?:a|one|two|three)[ -](?:third|quarter|fifth)s?"
_FIGURE = re.compile(
    r"(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|\b(?P<month>{_MONTH}) (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![.,]?\d)(?:,? (?P<year>\d{{4}})\b)?"
    rf"|\b(?P<day2>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month2>{_MONTH})\b(?:,? (?P<year2>\d{{4}})\b)?"
    r"|(?P<time>\d+:\d\d)(?P<seconds>:\d\d)?"
    r"|\d+(?:(?:\.\d+){2,}|(?:/\d+){2})"
    rf"|(?P<digits>(?:{_SIGN})?(?:{_WHOLE})(?:\.\d+)?(?:e[-+]\d\d?)?)(?: ?(?P<scale>{_SCALE})(?![a-z]))?"
    rf"|\b(?:half|halved|twice|doubled?|tripled?|{_FRACTION}|dozens|hundreds|thousands?|[mb]illions?)\b"
    rf"|(?P<words>{NUMBER})(?: (?P<scale2>{_SCALE})\b)?",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^[ \t#*]*\d{1,2}[.)] ", re.MULTILINE)
_SENTENCE_END = re.compile(r"\n|[.!?;](?=\s)|[。；]")
_CLAUSE_END = re.compile(r",\s|，|\b(?:and|but|while|whereas)\b")
_PRONOUN_ONE = re.compile(
    r"\b(?:no|the|this|that|each|which|any|every)[ -]one\b|\bone (?:of|another)\b|一(?=[些起直般样下定致共])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Figure:
    """Equal figures have one `value`, however they are written: a number, or text for a date, a time or a ratio."""

    text: str
    value: Decimal | str


def figures_in(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(_PRONOUN_ONE.sub(" ", text)):
        scale = _SCALES.get((found["scale"] or found["scale2"] or "").lower(), 0)
        if month := found["month"] or found["month2"]:
            number = [name[:3] for name in _MONTHS].index(month[:3].casefold()) + 1
            year, day = found["year"] or found["year2"] or "", int(found["day"] or found["day2"])
            yield Figure(found[0], f"{year}-{number:02}-{day:02}")
        elif found["time"]:
            yield Figure(found[0], found["time"].removeprefix("0") + (found["seconds"] or "").removesuffix(":00"))
        elif found["digits"]:
            yield Figure(found[0], Decimal(found["digits"].replace(",", "").replace("−", "-")).scaleb(scale))
        elif found["words"]:
            yield Figure(found[0], Decimal(whole_number(found["words"]) or 0).scaleb(scale))
        else:
            yield Figure(found[0], found[0].casefold())


@dataclass(frozen=True)
class _Place:
    """Where in an output a figure stands: `own` are the names in its row, and `rivals` those in all of its rows."""

    own: frozenset[str]
    rivals: set[str]

    def within(self, cells: Iterable[Any]) -> "_Place":
        names = set(filter(is_name, cells))
        self.rivals.update(names)
        return _Place(self.own | names, self.rivals)


class Evidence:
    """The figures that the outputs hold, with the length of each list."""

    def __init__(self, outputs: Iterable[Any]) -> None:
        self._places: dict[Decimal | str, list[_Place]] = {}
        self._rankings: list[Ranking] = []
        for output in outputs:
            self._rankings += rankings_in(output)
            self._take(output, _Place(frozenset(), set()))

    def faults(self, text: str) -> list[str]:
        """What is wrong with the text's figures, in words for the model that wrote it."""
        faults: list[str] = []
        for sentence in _SENTENCE_END.split(_LIST_MARK.sub("", text)):
            faults += filter(None, (misranked(clause, self._rankings) for clause in _CLAUSE_END.split(sentence)))
            for figure in figures_in(sentence):
                places = self._places.get(figure.value)
                if places is None:
                    faults.append(f'"{figure.text}" is in no result')
                elif names := _wrong_names(figure, sentence, places):
                    faults.append(f'"{figure.text}" does not belong to {" or ".join(names)}')
        return list(dict.fromkeys(faults))

    def _take(self, value: Any, place: _Place) -> None:
        if isinstance(value, list):
            self._add(Decimal(len(value)), place)
            for item in value:
                cells = item.values() if isinstance(item, Mapping) else item if isinstance(item, list) else ()
                self._take(item, place.within(cells))
        elif isinstance(value, Mapping):
            if rows := sum(map(is_name, value)):
                self._add(Decimal(rows), place)
            for key, item in value.items():
                self._take(key, place)
                self._take(item, place.within([key]))
        elif value is not None and not isinstance(value, bool):
            for figure in figures_in(str(value)):
                self._add(figure.value, place)

    def _add(self, value: Decimal | str, place: _Place) -> None:
        """A change of -5 may be told as "down 5", and a date's year apart from its day."""
        forms = {value, value.copy_abs() if isinstance(value, Decimal) else value}
        if isinstance(value, str) and re.match(r"\d{4}-", value):
            forms |= {Decimal(value[:4]), value[4:]}
        for form in forms:
            self._places.setdefault(form, []).append(place)


def _wrong_names(figure: Figure, sentence: str, places: Sequence[_Place]) -> list[str]:
    """A figure from a table's row may not stand with the names of its other rows alone."""
    if not all(place.own for place in places):
        return []
    own = {name for place in places for name in place.own}
    rivals = {name for table in {id(place.rivals): place.rivals for place in places}.values() for name in table}
    for clause in _CLAUSE_END.split(sentence):
        names = mentioned(clause, rivals) if figure in figures_in(clause) else []
        # "Ann and Bo logged 3 and 5 respectively" pairs them across clauses.
        if names and own.isdisjoint(mentioned(sentence, rivals) if "respectively" in sentence else names):
            return names
    return []
