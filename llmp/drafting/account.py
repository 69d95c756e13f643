"""What each action needs and does, in the domain's own wording. Code says it, so that it is what the PDDL holds."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from llmp.domain.folder import DomainFolder
from llmp.domain.scene import Scene
from llmp.pddl import model as m
from llmp.pddl.logic import conjuncts
from llmp.pddl.writer import write_number

_COMPARED = {"<": "is less than", "<=": "is at most", "=": "equals", ">=": "is at least", ">": "is more than"}
_UPDATED = {
    "assign": "becomes",
    "increase": "goes up by",
    "decrease": "goes down by",
    "scale-up": "is multiplied by",
    "scale-down": "is divided by",
}
_OPERATED = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


class _Speaker:
    """A variable is spoken of as its name in capitals."""

    def __init__(self, folder: DomainFolder) -> None:
        self.scene = Scene(folder, m.Problem(name="", domain_name=""))

    def fact(self, name: str, terms: Sequence[str]) -> str:
        return self.scene.say_fact((name, *map(_name, terms)))

    def formula(self, formula: m.Formula) -> str:
        match formula:
            case m.Atom("=", (one, other)):
                return f"{_name(one)} is {_name(other)}"
            case m.Not(m.Atom("=", (one, other))):
                return f"{_name(one)} is not {_name(other)}"
            case m.Atom(name, terms):
                return self.fact(name, terms)
            case m.Not(part):
                return f"it is not so that {self.formula(part)}"
            case m.And(parts) | m.Or(parts):
                is_all = isinstance(formula, m.And)
                said = (" and " if is_all else " or ").join(map(self.formula, parts))
                return f"({said})" if len(parts) > 1 else said or ("always" if is_all else "never")
            case m.Imply(condition, consequence):
                return f"(if {self.formula(condition)}, then {self.formula(consequence)})"
            case m.Exists(parameters, part) | m.Forall(parameters, part):
                amount = "some" if isinstance(formula, m.Exists) else "every"
                return f"(for {amount} {_typed(parameters)}: {self.formula(part)})"
            case m.Comparison(operator, left, right):
                return f"{self.amount(left)} {_COMPARED[operator]} {self.amount(right)}"

    def amount(self, expression: m.Expression) -> str:
        match expression:
            case m.Fluent("total-cost"):
                return "the plan's cost"
            case m.Fluent(name, terms):
                return self.fact(name, terms)
            case m.Arithmetic(operator, (only,)):
                return f"{'minus ' * (operator == '-')}{self.amount(only)}"
            case m.Arithmetic(operator, operands):
                return f"({f' {_OPERATED[operator]} '.join(map(self.amount, operands))})"
            case _:
                return write_number(expression)

    def effects(self, effects: Sequence[m.Effect]) -> Iterator[str]:
        for (parameters, condition), some in groupby(effects, lambda each: (each.parameters, each.condition)):
            opening = f"for every {_typed(parameters)}, " if parameters else ""
            opening += f"if {self.formula(condition)}: " if condition != m.TRUE else ""
            changes = [self._change(each.change) for each in some]
            yield from [opening + "; ".join(changes)] if opening else changes

    def _change(self, change: m.Add | m.Delete | m.Update) -> str:
        if isinstance(change, m.Update):
            return f"{self.amount(change.fluent)} {_UPDATED[change.operator]} {self.amount(change.value)}"
        return f"{'no longer: ' * isinstance(change, m.Delete)}{self.formula(change.atom)}"


def account(folder: DomainFolder) -> str:
    speaker, lines = _Speaker(folder), [folder.summary]
    for name, action in folder.pddl.actions.items():
        step = m.PlanStep(name, tuple(_name(each.name) for each in action.parameters))
        lines += ["", speaker.scene.say_step(step).text]
        lines += [f"  For any {_typed(action.parameters)}"] if action.parameters else []
        needs = [speaker.formula(part) for part in conjuncts(action.precondition or m.TRUE)]
        for title, said in (("Needs", needs), ("Then", list(speaker.effects(action.effects)))):
            lines += [f"  {title}:", *(f"    - {each}" for each in said or ["nothing"])]
    for axiom in folder.pddl.axioms:
        head = speaker.fact(axiom.predicate, [each.name for each in axiom.parameters])
        lines += ["", f"It counts as so that {head}, when {speaker.formula(axiom.body)}."]
    return "\n".join(lines)


def _name(term: str) -> str:
    return term[1:].upper() if term.startswith("?") else term


def _typed(parameters: Sequence[m.Parameter]) -> str:
    return ", ".join(f"{' or '.join(each.types)} {_name(each.name)}" for each in parameters)
