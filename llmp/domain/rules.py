"""Run a domain's rules with clingo. Facts go in and come out as plain values, so users' words are never code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from llmp.domain.values import Term
from llmp.errors import InputError

MAX_FACTS = 1_000_000

_OUTPUTS = (
    *("init", "goal", "goal_not", "value", "object", "label", "question", "assumption"),
    *("only_during", "not_during", "minimize", "maximize"),
)
_PRELUDE = """
#program base.
member(L,X) :- nth(L,_,X).
next(L,A,B) :- nth(L,I,A), nth(L,I+1,B).
first(L,X) :- nth(L,1,X).
last(L,X) :- nth(L,I,X), not nth(L,I+1,_).
grid_right(A,B) :- grid(R,C,A), grid(R,C+1,B).
grid_below(A,B) :- grid(R,C,A), grid(R+1,C,B).
"""
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|%\*.*?\*%|%[^\n]*', re.DOTALL)

Derived = dict[str, list[tuple[Term, ...]]]
"""The arguments of each output fact, by predicate. A term `f(a,b)` is `("f", a, b)`, and a constant is its name."""


class _TooManyFactsError(Exception):
    pass


class _Counter:
    """Stops grounding, which nothing else can interrupt, at the limit."""

    def __init__(self) -> None:
        self.rules = 0

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self.rules += 1
        if self.rules > MAX_FACTS:
            raise _TooManyFactsError


class _Functions:
    """What rules can call: `@name("bay",2)` is "bay2", the same object as one that the task names so."""

    def __getattribute__(self, name: str) -> Any:
        if name != "name":
            raise RuntimeError(f"<block>: there is no function @{name}; rules can call only @name")
        return lambda *parts: _symbol("".join(str(_term(part)) for part in parts))


def run_rules(
    rules: str, file: str, facts: Iterable[tuple[str, tuple[Term, ...]]], parts: Sequence[str] = ("base",)
) -> Derived | None:
    """What these `#program` parts of the rules derive from the facts, or None if a constraint rejects them."""
    import clingo

    # Nested comments could hide a directive from any pattern, so these words are refused wherever they stand.
    if directive := re.search(r"#\s*(script|include)\b", rules):
        line = rules.count("\n", 0, directive.start()) + 1
        raise InputError(f"{file}:{line}: #{directive[1]} is not allowed, because loading a domain runs no code")
    messages: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
    control.register_observer(_Counter())  # type: ignore[arg-type]
    try:
        control.add(_ascii_outside_strings(rules) + _PRELUDE)
        control.add("".join(f"{clingo.Function(name, [_symbol(each) for each in terms])}." for name, terms in facts))
        control.ground([(part, []) for part in parts], _Functions())
    except _TooManyFactsError:
        raise InputError(f"{file}: the rules make more than the limit of {MAX_FACTS:,} facts") from None
    except RuntimeError as error:
        raise InputError(" ".join((messages or [str(error)])[0].replace("<block>", file).split())) from None
    with control.solve(yield_=True) as models:
        for model in models:
            derived: Derived = defaultdict(list)
            for name, arity, _ in control.symbolic_atoms.signatures:
                if name in _OUTPUTS:
                    atoms = [each.symbol for each in control.symbolic_atoms.by_signature(name, arity)]
                    derived[name] += [tuple(map(_term, each.arguments)) for each in atoms if model.contains(each)]
            return derived
    return None


def _ascii_outside_strings(rules: str) -> str:
    """clingo crashes when it reports part of a multi-byte character, so it must not meet one as a fault."""
    if '"' not in rules:
        rules = rules.translate(str.maketrans("“”", '""'))
    pieces, position = [], 0
    for kept in _STRING_OR_COMMENT.finditer(rules + "\n%"):
        code = rules[position : kept.start()].replace("\u00a0", " ")
        pieces += [code.encode("ascii", "replace").decode(), rules[kept.start() : kept.end()]]
        position = kept.end()
    return "".join(pieces) + "\n"


def _symbol(term: Term) -> Any:
    import clingo

    if isinstance(term, int):
        return clingo.Number(term)
    if isinstance(term, Constant):
        return clingo.Function(term)
    if isinstance(term, str):
        return clingo.String(term)
    if term and isinstance(term[0], Call):
        return clingo.Function(term[0], [_symbol(part) for part in term[1:]])
    return clingo.Tuple_([_symbol(part) for part in term])


def _term(symbol: Any) -> Term:
    kind = symbol.type.name
    if kind == "String":
        return str(symbol.string)
    if kind == "Number":
        return int(symbol.number)
    if kind != "Function":
        return str(symbol)
    name, arguments = symbol.name, tuple(map(_term, symbol.arguments))
    if not name:
        return arguments
    return (Constant(name), *arguments) if arguments else Constant(name)


class Constant(str):
    """A clingo constant such as a type's name, as opposed to a string. It stands for a PDDL name with `-` for `_`."""

    __slots__ = ()


class Call(str):
    """At the head of a tuple, makes it the term `name(arguments)`."""

    __slots__ = ()
