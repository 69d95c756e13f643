"""Refuse text that is far past the limits, before the slow work of reading it."""

import re
from itertools import accumulate, islice

from llmp.pddl.tokens import Faults

MAX_NESTING = 200
MAX_OBJECTS = 100_000
MAX_FACTS = 1_000_000
MAX_WORDS = 12_000_000

TOO_DEEP = f"brackets nest deeper than the limit of {MAX_NESTING}"
TOO_MANY_OBJECTS = f"more objects than the limit of {MAX_OBJECTS:,}"
TOO_MANY_FACTS = f"more facts than the limit of {MAX_FACTS:,}"

_SMALL = 200_000
_CHUNK = 1_000_000
# These counts are rough. Near a limit, the reader decides.
_SLACK = 100


def refuse_oversized(text: str, faults: Faults) -> None:
    if len(text) < _SMALL:
        return
    code = re.sub(r";[^\n\r]*", "", text)
    if code.count("(") > MAX_FACTS and any(islice(re.finditer(r"\([^()]*+\)", code), MAX_FACTS + _SLACK, None)):
        raise faults.past_limit(TOO_MANY_FACTS)
    for section in re.finditer(r"\(\s*+:(?:objects|constants)\s([^()]*+)", code, re.IGNORECASE):
        words = section[1].split(maxsplit=3 * (MAX_OBJECTS + _SLACK))
        if len(words) - 2 * words.count("-") > MAX_OBJECTS:
            raise faults.past_limit(TOO_MANY_OBJECTS)
    others = bytes(set(range(256)) - set(b"()"))
    brackets = code.encode("ascii", "ignore").translate(None, others)
    if MAX_NESTING + _SLACK in accumulate(map({ord("("): 1, ord(")"): -1}.__getitem__, brackets[:MAX_WORDS])):
        raise faults.past_limit(TOO_DEEP)
    refuse_wordy(code, faults)


def refuse_wordy(text: str, faults: Faults) -> None:
    if len(text) < MAX_WORDS:
        return
    count = sum(len(text[at : at + _CHUNK].split()) for at in range(0, len(text), _CHUNK))
    if max(count + text.count("(") + text.count(")"), text.count("?"), text.count("\n")) > MAX_WORDS:
        raise faults.past_limit(f"more words, brackets or lines than the limit of {MAX_WORDS:,}")
