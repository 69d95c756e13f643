"""Work out the sums that a model writes in braces, as in "{2 * 45} minutes", since code does not miscount."""

import ast
import operator
import re
from fractions import Fraction

_SUM = re.compile(r"\{([\d\s.:+*/()-]{1,200})\}")
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def calculated(line: str) -> str:
    """A sum that opens with a time of day adds minutes, and gives a time. One that cannot be done stays as it is."""
    return _SUM.sub(_result, line)


def _result(found: re.Match[str]) -> str:
    text = found[1].strip()
    try:
        value = _value(ast.parse(_CLOCK.sub(lambda c: str(int(c[1]) * 60 + int(c[2])), text), mode="eval").body)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return found[0]
    if len(_CLOCK.findall(text)) == 1:
        hour, minute = divmod(int(value), 60)
        return f"{hour}:{minute:02}" if value.denominator == 1 and 0 <= hour <= 24 else found[0]
    return str(value) if value.denominator == 1 else f"{float(value):.6f}".rstrip("0")


def _value(node: ast.expr) -> Fraction:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return Fraction(str(node.value))
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return Fraction(_OPERATORS[type(node.op)](_value(node.left), _value(node.right)))
    raise ValueError("not a sum")
