"""Run a domain's rules with clingo. Facts go in and come out as plain values, so users' words are never code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from llmp.domain.rule_arithmetic import CHECK, LARGEST, RANGE, checks, fits
from llmp.domain.symbols import Call, read_term, write_term
from llmp.domain.values import Term
from llmp.errors import InputError

MAX_FACTS = 1_000_000
MAX_SECONDS = 30

_OUTPUTS = (
    *("init", "goal", "goal_not", "value", "object", "label", "question", "assumption"),
    *("only_in_period", "never_in_period", "at_marks", "needs_open", "takes_time", "at_horizon", "liftable"),
    *("only_during", "not_during", "minimize", "maximize", "pddl_variant", "no_step_with"),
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
_LONG_NUMBER = re.compile(r"\b(?:[1-9][0-9]{9,40}|0x[0-9a-fA-F]{8,}|0o[0-7]{11,}|0b[01]{32,})")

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
        if name == CHECK:
            return _check_operation
        if name != "name":
            raise RuntimeError(f"<block>: there is no function @{name}; rules can call only @name")
        return _joined_name


def _joined_name(*parts: Any) -> Any:
    import clingo

    return clingo.String("".join(str(read_term(str(part))) for part in parts))


class _OverflowError(Exception):
    pass


def _check_operation(line: Any, sign: Any, left: Any, right: Any, _: Any) -> list[Any]:
    if left.type.name == right.type.name == "Number" and not fits(sign.string, left.number, right.number):
        if sign.string == "#sum":
            raise _OverflowError(f"{line}: a #sum passes the limit of {2**30:,}")
        raise _OverflowError(f"{line}: {left} {sign.string} {right} is past {RANGE}")
    return []


def run_rules(
    rules: str, file: str, facts: Iterable[tuple[str, tuple[Term, ...]]], parts: Sequence[str] = ("base",)
) -> Derived | None:
    """What these `#program` parts of the rules derive from the facts, or None if a constraint rejects them.

    Under `#minimize` or `#maximize`, that is a best answer set.
    """
    import clingo

    # Nested comments could hide a directive from any pattern, so these words are refused wherever they stand.
    if directive := re.search(r"#\s*(script|include)\b", rules):
        line = rules.count("\n", 0, directive.start()) + 1
        raise InputError(f"{file}:{line}: #{directive[1]} is not allowed, because loading a domain runs no code")
    rules = _ascii_outside_strings(rules)
    _refuse_long_numbers(rules, file)
    messages: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
    control.register_observer(_Counter())  # type: ignore[arg-type]
    try:
        control.add(rules + _PRELUDE)
        control.add(checks(rules))
        control.add("".join(f"{write_term((Call(name), *terms))}." for name, terms in facts))
        control.ground([(part, []) for part in parts], _Functions())
    except _TooManyFactsError:
        raise InputError(f"{file}: the rules make more than the limit of {MAX_FACTS:,} facts") from None
    except _OverflowError as error:
        raise InputError(f"{file}:{error}; give the task in larger units") from None
    except RuntimeError as error:
        raise InputError(" ".join((messages or [str(error)])[0].replace("<block>", file).split())) from None
    return _best_answer(control, file)


def _best_answer(control: Any, file: str) -> Derived | None:
    # clingo stops at the first answer set, or when optimising at one that it has proven best.
    with control.solve(async_=True) as search:
        if not search.wait(MAX_SECONDS):
            raise InputError(f"{file}: the rules' choices were not settled within the limit of {MAX_SECONDS} s")
        if not search.get().satisfiable:
            return None
        model = search.last()
        derived: Derived = defaultdict(list)
        for name, arity, _ in control.symbolic_atoms.signatures:
            if name in _OUTPUTS:
                atoms = [each.symbol for each in control.symbolic_atoms.by_signature(name, arity)]
                derived[name] += [_arguments(each) for each in atoms if model.contains(each)]
        return derived


def _arguments(atom: Any) -> tuple[Term, ...]:
    term = read_term(str(atom))
    return term[1:] if isinstance(term, tuple) else ()


def _refuse_long_numbers(rules: str, file: str) -> None:
    code = _STRING_OR_COMMENT.sub(lambda kept: "\n" * kept[0].count("\n") + " ", rules)
    for number in _LONG_NUMBER.finditer(code):
        if int(number[0], 0) > LARGEST:
            line = code.count("\n", 0, number.start()) + 1
            raise InputError(f"{file}:{line}: {number[0]} is past {RANGE}")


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
