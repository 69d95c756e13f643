"""clingo's integers have 32 bits, and wrap around silently. These checks turn that into a refusal.

For each sum, difference, product and power in the rules there is one more rule, which clingo grounds at its own speed.
It calls back into Python only where the operands are large enough to be in doubt.
"""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

LARGEST = 2**31 - 1
RANGE = f"the limit of {LARGEST:,} on whole numbers in rules"
CHECK = "llmp_fits"
"""The function that the checks call, as `@llmp_fits(line, operator, left, right, _)`."""

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": lambda a, b: a ** min(max(b, 0), 32),
}
# Each is at least 1 whenever the operation may overflow, and cannot overflow itself.
_DOUBTS = {
    "+": f"|{{0}}/{2**30}|+|{{1}}/{2**30}|",
    "-": f"|{{0}}/{2**30}|+|{{1}}/{2**30}|",
    "*": f"|{{0}}|/({LARGEST}/(|{{1}}|?1))",
    "**": "1",
}
# A `#sum` is added up again in these units. Below half of the range, what that rounds away cannot fill the other half.
_SUM_UNIT = 2**10


def fits(sign: str, left: int, right: int) -> bool:
    return sign in _OPERATIONS and bool(abs(_OPERATIONS[sign](left, right)) <= LARGEST)


@lru_cache(32)
def checks(rules: str) -> str:
    """Rules to add to these, which must be free of faults."""
    from clingo import ast

    found: list[str] = []

    def visit(statement: Any) -> None:
        kind = statement.ast_type.name
        if kind == "Program":
            found.append(str(statement))
        elif kind in ("Rule", "Minimize", "Definition") and _may_count(str(statement)):
            found.extend(filter(_is_safe, dict.fromkeys(_checks_of(statement))))

    ast.parse_string(rules, visit, logger=lambda *_: None)
    return "\n".join(found)


def _may_count(text: str) -> bool:
    code = "".join(text.replace('\\"', "").replace(":-", "").split('"')[::2])
    return "#sum" in code or any(sign in code for sign in _OPERATIONS)


def _checks_of(statement: Any) -> Iterator[str]:
    line = statement.location.begin.line
    body = list(getattr(statement, "body", ()))
    for terms, condition in [([], []), *_heads(statement)]:
        scope = [str(literal) for literal in (*body, *condition)]
        for term in terms:
            yield from (_rule(call, scope) for _, call in _calls(term, line))
        # In a condition, the call takes the term's place. It has no value, so the check derives nothing that counts.
        for literal in condition if terms else body:
            for text, call in _calls(literal, line):
                yield _rule("0", [each.replace(text, call) for each in scope])
    for index, literal in enumerate(body):
        if literal.ast_type.name == "Literal" and literal.atom.ast_type.name == "BodyAggregate":
            rest = [str(each) for position, each in enumerate(body) if position != index]
            yield from _sum_checks(literal.atom, rest, line)


def _heads(statement: Any) -> list[tuple[list[Any], list[Any]]]:
    """What the statement derives, each with the conditions that it has beside the body."""
    if statement.ast_type.name == "Definition":
        return [([statement.value], [])]
    if statement.ast_type.name == "Minimize":
        return [([statement.weight, statement.priority, *statement.terms], [])]
    head = statement.head
    if head.ast_type.name == "Literal":
        return [([head], [])]
    bounds = [guard for side in ("left_guard", "right_guard") if (guard := getattr(head, side, None))]
    if head.ast_type.name == "HeadAggregate":
        return [(bounds, []), *(([*e.terms, e.condition.literal], [*e.condition.condition]) for e in head.elements)]
    return [(bounds, []), *(([each.literal], [*each.condition]) for each in head.elements if hasattr(each, "literal"))]


def _calls(node: Any, line: int) -> Iterator[tuple[str, str]]:
    """The text of each operation in the node, and the call that checks it."""
    from clingo import ast

    if not _may_count(text := str(node)):
        return
    if node.ast_type.name == "BinaryOperation":
        left, right = str(node.left), str(node.right)
        if (sign := text[1 + len(left) : -1 - len(right)]) in _OPERATIONS:
            yield text, f'@{CHECK}({line},"{sign}",{left},{right},1..{_DOUBTS[sign].format(left, right)})'
    for key in node.child_keys:
        child = getattr(node, key)
        for each in [child] if isinstance(child, ast.AST) else child or ():
            yield from _calls(each, line)


def _sum_checks(aggregate: Any, rest: list[str], line: int) -> Iterator[str]:
    """Only a sum that is assigned to a variable is cut to 32 bits."""
    from clingo import ast

    if aggregate.function not in (ast.AggregateFunction.Sum, ast.AggregateFunction.SumPlus):
        return
    elements = "; ".join(
        f"{each.terms[0]}/{_SUM_UNIT},{','.join(map(str, each.terms))}: {','.join(map(str, each.condition))}"
        for each in aggregate.elements
        if each.terms
    )
    name = "#sum" if aggregate.function == ast.AggregateFunction.Sum else "#sum+"
    for guard in filter(None, (aggregate.left_guard, aggregate.right_guard)):
        if guard.comparison == ast.ComparisonOperator.Equal and guard.term.ast_type.name == "Variable":
            call = f'@{CHECK}({line},"#sum",0,0,1..|LlmpSum|/{2**30 // _SUM_UNIT})'
            yield _rule("0", [*rest, f"LlmpSum = {name} {{ {elements} }}", f"{guard.term} = {call}"])


def _rule(term: str, body: list[str]) -> str:
    return f"llmp_checked({term}) :- {'; '.join(body) or '#true'}."


def _is_safe(rule: str) -> bool:
    """Not so where the operation itself gave a variable its value, as in `p(X+1)`: that matches a number that fits."""
    import clingo

    control = clingo.Control(logger=lambda *_: None)
    try:
        control.add(rule)
        control.ground([])
    except RuntimeError:
        return False
    return True
