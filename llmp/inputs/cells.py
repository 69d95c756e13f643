"""From a cell's text to the words of a statement. A ValueError says what is wrong with the cell."""

import re
from collections.abc import Collection, Iterable, Sequence

from llmp.domain.values import VALUE_KINDS
from llmp.language.words import MAX_NAME_LENGTH, fold, name_key

_BLANKS = ("", "-", "--", "–", "—", "none", "n/a", "null", "tbd", "tbc", "unassigned", "nobody", "无", "待定")
_YES = ("yes", "y", "true", "x", "1", "✓", "✔", "是")
_NO = ("no", "n", "false", "0", "否")
_EVERYONE = ("all", "everyone", "everybody", "whole team", "所有人", "全员", "大家")
_ANYONE = ("any", "anyone", "anybody", "either", "任何人")
_OR = re.compile(r",? or |或者?", re.IGNORECASE)
_AND = re.compile(r"[,，、]\s*(?:and )?| (?:and|&|\+) ", re.IGNORECASE)
_LIST = re.compile(r"[;；\n]")
_NARROW = str.maketrans("０１２３４５６７８９．：－", "0123456789.:-")
_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d/:-])")


def is_blank(cell: str) -> bool:
    return fold(cell) in _BLANKS


def quoted(names: Iterable[str]) -> str:
    """In quotes a name stays one name, whatever words it has."""
    cleaned = [re.sub('["“”„]', "'", " ".join(name.split())) for name in names]
    if any(len(name) > MAX_NAME_LENGTH for name in cleaned):
        raise ValueError(f"has a name of more than the limit of {MAX_NAME_LENGTH} characters")
    return ", ".join(f'"{name}"' for name in cleaned)


def is_yes(cell: str) -> bool:
    if fold(cell) not in (*_YES, *_NO):
        raise ValueError("is neither yes nor no")
    return fold(cell) in _YES


def pieces(cell: str) -> list[str]:
    """Where semicolons part a list, commas belong to its names, as in "Doe, Ana; Roe, Ben"."""
    return [piece.strip() for piece in (_LIST if _LIST.search(cell) else _AND).split(cell) if piece.strip()]


def names_in(column: Iterable[str]) -> list[str]:
    names = [name for cell in column for part in _OR.split(cell) for name in pieces(part)]
    return list({name_key(name): name for name in names if fold(name) not in (*_BLANKS, *_EVERYONE, *_ANYONE)}.values())


def names(cell: str, known: Sequence[str]) -> tuple[list[str], bool]:
    """The names, and whether any one of them will do. `known` are all of the names in the column."""
    if fold(cell) in (*_EVERYONE, *_ANYONE) and known:
        return list(known), fold(cell) in _ANYONE
    parts = _OR.split(re.sub("(?i)^either ", "", cell))
    if len(parts) > 1 and re.search(r"(?i) (?:and|&|\+) |[;；\n]", cell):
        raise ValueError('mixes "and" with "or"')
    if "%" in cell:
        raise ValueError("gives a share of someone's time, which llmp cannot plan")
    listed = [name for part in parts for name in pieces(part)]
    if any(" / " in name or ("/" in name and set(map(str.strip, name.split("/"))) & {*known}) for name in listed):
        raise ValueError('may mean both or either; write "and" or "or"')
    return listed, len(parts) > 1


def value(cell: str, kind: str, unit: str, delimiter: str) -> str:
    """`unit` is the heading's, which a bare duration, load or distance takes."""
    text = ", ".join(cell.split("\n")).translate(_NARROW)
    is_amount = kind in ("duration", "count", "load", "distance")
    # Where commas do not part the cells, they may be the decimal mark.
    if is_amount and delimiter not in ("", ",") and re.match(r"[1-9]\d{0,2}[.,]\d{3}(?!\d)", text):
        raise ValueError("may be thousands or a decimal; write it with no mark for thousands, or fewer decimals")
    if re.fullmatch(r"\d(?:\.\d+)?[eE][+-]?\d{1,2}", text):
        text = f"{float(text):f}".rstrip("0").rstrip(".")
    is_bare = re.fullmatch(r"\d*[.,]?\d+", text)
    if kind == "moment" and is_bare and not unit:
        raise ValueError("may be a time, a date's serial number or a span; write it as 17:00, 2027-03-01 or 3 days")
    if kind == "duration" or (kind == "moment" and is_bare):
        text = _duration(text, unit)
    elif kind in ("load", "distance") and is_bare:
        text = f"{text} {unit}".strip()
    elif kind == "count":
        text = re.sub(r"[.,]0{1,2}$", "", text)
    else:
        text = re.sub(r"(?<=\d\d-\d\d)T(?=\d)", " ", re.sub(r"(?<=\d:\d\d):00\b", "", text))
    parse = VALUE_KINDS[kind].parse if kind in VALUE_KINDS else str
    if parse(text) is None and (kind != "period" or any(parse(piece) is None for piece in pieces(text))):
        raise ValueError(f"is no {kind} that llmp can read")
    return text


def date_orders(column: Iterable[str]) -> set[str]:
    """Which of day and month can come first in all of a column's dates."""
    dates = [found for cell in column for found in _DATE.finditer(cell)]
    day_first = {"day"} if all(int(each[3]) <= 12 for each in dates) else set()
    return day_first | ({"month"} if all(int(each[1]) <= 12 and each[2] != "." for each in dates) else set())


def with_iso_dates(cell: str, orders: Collection[str]) -> str:
    def iso(found: re.Match[str]) -> str:
        if len(orders) != 1 and found[1].zfill(2) != found[3].zfill(2):
            raise ValueError("may have the day or the month first; write dates as 2027-03-01")
        day, month = (found[1], found[3]) if "day" in orders else (found[3], found[1])
        return f"{found[4] if found[4][2:] else '20' + found[4]}-{month:0>2}-{day:0>2}"

    text = re.sub(r"\b(\d{4})([/.])(\d\d?)\2(\d\d?)\b", lambda each: f"{each[1]}-{each[3]:0>2}-{each[4]:0>2}", cell)
    return _DATE.sub(iso, text)


def _duration(text: str, unit: str) -> str:
    from llmp.language.times.durations import parse_duration

    text = text.removesuffix("?")
    one = parse_duration(f"1 {unit}") if unit else None
    if clock := re.fullmatch(r"(\d+):([0-5]\d)(?::([0-5]\d))?", text):
        if not clock[3] and one and one.unit != 3600:
            raise ValueError("may be hours and minutes, or minutes and seconds; write its units")
        minutes, seconds = int(clock[1]) * 60 + int(clock[2]), int(clock[3] or 0)
        return f"{minutes * 60 + seconds} seconds" if seconds else f"{minutes} minutes"
    if re.fullmatch(r"\d*[.,]\d{4,}", text):
        amount = float(text.replace(",", "."))
        if one and one.unit == 3600:
            return f"{round(amount * 60, 2):g} minutes"
        text = f"{amount:.3f}"
    duration = parse_duration(text)
    if duration is None or duration.unit is not None or not unit:
        return text
    if one is None:
        raise ValueError(f'has no unit, and "{unit}" is not one of seconds, minutes, hours, days and weeks')
    return f"{text} {unit.lower()}"
