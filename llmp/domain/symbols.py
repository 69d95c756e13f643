"""Terms as clingo writes them. Text crosses into clingo far faster than its symbols do, which take a call a part."""

import re

from llmp.domain.rule_arithmetic import LARGEST, RANGE
from llmp.domain.values import Term
from llmp.errors import InputError

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\0": None})
_ESCAPED = re.compile(r"\\(.)")
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"|(-?\d+)|-?([^"(),]*)\(|(\))|-?([^"(),]+)')
_STRING, _NUMBER, _OPENING, _CLOSING = 1, 2, 3, 4


class Constant(str):
    """A clingo constant such as a type's name, as opposed to a string. It stands for a PDDL name with `-` for `_`."""

    __slots__ = ()


class Call(str):
    """At the head of a tuple, makes it the term `name(arguments)`."""

    __slots__ = ()


def write_term(term: Term) -> str:
    if isinstance(term, int):
        if abs(term) > LARGEST:
            raise InputError(f"The number {term:,} is past {RANGE}. Give the task in larger units.")
        return f"{term:d}"
    if isinstance(term, Constant):
        return term
    if isinstance(term, str):
        return f'"{term.translate(_ESCAPES)}"'
    if term and isinstance(term[0], Call):
        return f"{term[0]}({','.join(map(write_term, term[1:]))})" if term[1:] else term[0]
    return f"({','.join(map(write_term, term))}{',' * (len(term) == 1)})"


def read_term(text: str) -> Term:
    """A term `f(a,b)` is `("f", a, b)`, and a constant is its name."""
    open_terms: list[list[Term]] = [[]]
    for token in _TOKEN.finditer(text):
        kind = token.lastindex or 0
        words = token[kind]
        if kind == _STRING:
            open_terms[-1].append(_ESCAPED.sub(_unescaped, words) if "\\" in words else words)
        elif kind == _NUMBER:
            open_terms[-1].append(int(words))
        elif kind == _OPENING:
            open_terms.append([Constant(words)] if words else [])
        elif kind == _CLOSING:
            closed = tuple(open_terms.pop())
            open_terms[-1].append(closed)
        else:
            open_terms[-1].append(words if words.startswith("#") else Constant(words))
    return open_terms[0][0]


def _unescaped(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]
