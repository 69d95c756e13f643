"""The sections of a problem to a checked `Problem`."""

from typing import Literal, cast

from llmp.pddl import model as m
from llmp.pddl.constraint_reader import Wanted, read_constraints, signatures, take_preferences
from llmp.pddl.declarations import Declarations
from llmp.pddl.formulas import FormulaReader
from llmp.pddl.limits import MAX_FACTS, TOO_MANY_FACTS
from llmp.pddl.logic import conjuncts
from llmp.pddl.sections import sort_sections
from llmp.pddl.tokens import Faults, Group, Node, Word, show, to_number
from llmp.pddl.writer import write_fact, write_number


def build_problem(name: Word, groups: list[Group], domain: m.Domain | None, faults: Faults) -> m.Problem:
    sections = sort_sections(groups, "problem", faults)
    names = Declarations(faults, domain)
    for key in (":domain", ":init", ":goal"):
        if not sections[key]:
            faults.error(name, "missing-section", f"the problem has no ({key} ...) section")
    for section in sections[":requirements"]:
        names.requirements(section)
    for section in sections[":objects"]:
        names.declare_objects(section)
    reader = _ProblemReader(names)
    for section in sections[":init"]:
        names.mark(section, "init")
        for node in section.items[1:]:
            reader.initial(node)
    if len(reader.facts) + len(reader.values) + len(reader.timed) > MAX_FACTS:
        raise faults.past_limit(TOO_MANY_FACTS)
    reader.check_denials()
    goals = [reader.goal(section) for section in sections[":goal"]]
    reader.section = None
    actions = signatures(domain.actions, domain.durative_actions) if domain else {}
    constraints, preferences = read_constraints(reader, sections[":constraints"], actions)
    metrics = [reader.metric(section) for section in sections[":metric"]]
    domain_names = [reader.domain_name(section, domain) for section in sections[":domain"]]
    constants = domain.constants if domain else {}
    return m.Problem(
        name=(name.text and names.name(name, "a problem")) or "",
        domain_name=domain_names[0] if domain_names else domain.name if domain else "",
        objects={name: types for name, types in names.objects.items() if name not in constants},
        facts=frozenset(reader.facts),
        values=reader.values,
        timed_literals=tuple(m.TimedLiteral(*key, holds) for key, holds in reader.timed.items()),
        goal=goals[0] if len(goals) == 1 else m.And(tuple(goals)),
        constraints=constraints,
        preferences=(*reader.soft_goals, *preferences),
        metric=metrics[0] if metrics else None,
        places=names.places,
    )


class _ProblemReader(FormulaReader):
    objects_section = ":objects"

    def __init__(self, names: Declarations) -> None:
        super().__init__(names)
        self.facts: set[m.Fact] = set()
        self.values: dict[m.Fact, m.Number] = {}
        self.timed: dict[tuple[m.Number, m.Fact], bool] = {}
        self.soft_goals: list[m.Preference] = []
        self._denied: dict[m.Fact, Node] = {}

    def domain_name(self, section: Group, domain: m.Domain | None) -> str:
        if not self.has_parts(section, 1, "(:domain NAME)"):
            return ""
        name = self.names.name(section.items[1], "a domain")
        if name and domain and domain.name and name != domain.name:
            message = f"the problem is for the domain '{name}', but the domain given is '{domain.name}'"
            self.faults.error(section.items[1], "wrong-domain", message)
        return name or ""

    def initial(self, node: Node) -> None:
        if plain := self.plain_fact(node):
            self.facts.add(plain)
            return self.names.mark(node, "init", *plain)
        if isinstance(node, Group) and not self.is_predicate(node):
            head, items = node.head, node.items
            if head == "=":
                return self._value(node)
            if head == "and":
                self.faults.warning(node, "syntax", ":init lists its facts without 'and'")
                for item in items[1:]:
                    self.initial(item)
                return None
            if head == "at" and len(items) == 3 and isinstance(items[1], Word) and isinstance(items[2], Group):
                return self._timed_literal(items[1], items[2])
            if head in ("oneof", "unknown", "or", "probabilistic"):
                return self.faults.unsupported(node, f"uncertain initial states ({head})")
        fact, holds = self._literal(node)
        if fact and holds:
            self.facts.add(fact)
            self.names.mark(node, "init", *fact)
        elif fact:
            self._denied[fact] = node
        return None

    def check_denials(self) -> None:
        for fact, node in self._denied.items():
            if fact in self.facts:
                line = self.names.places["init", *fact][0]
                self.faults.error(node, "contradiction", f"{write_fact(fact)} is false here, but true on line {line}")

    def _literal(self, node: Node) -> tuple[m.Fact | None, bool]:
        holds = not (isinstance(node, Group) and node.head == "not")
        if isinstance(node, Group) and not holds:
            if not self.has_parts(node, 1, "(not FACT)"):
                return None, holds
            node = node.items[1]
        atom = self.atom(node, {})
        if atom and atom.predicate in self.names.derived:
            self.faults.error(node, "derived", f"'{atom.predicate}' is derived, so :init may not set it")
            return None, holds
        return (atom.predicate, *atom.terms) if atom else None, holds

    def _value(self, group: Group) -> None:
        if not self.has_parts(group, 2, "(= (FUNCTION ...) NUMBER)"):
            return
        fluent, given = self.fluent(group.items[1], {}), group.items[2]
        number = to_number(given.text) if isinstance(given, Word) else None
        if fluent and number is None:
            self.faults.expected(given, "a number")
        elif fluent and number is not None:
            key = (fluent.function, *fluent.terms)
            self.names.mark(group, "init", *key)
            if self.values.setdefault(key, number) != number:
                earlier = f"{write_number(self.values[key])} on line {self.names.places['init', *key][0]}"
                message = f"{write_fact(key)} is {write_number(number)} here, but {earlier}"
                self.faults.error(group, "contradiction", message)

    def _timed_literal(self, when: Word, literal: Group) -> None:
        if literal.head == "=":
            self.faults.unsupported(literal, "timed initial fluents")
            return
        time = to_number(when.text)
        fact, holds = self._literal(literal)
        if time is None or time < 0:
            self.faults.expected(when, "a time of 0 or more")
        elif fact and self.timed.setdefault((time, fact), holds) != holds:
            self.faults.error(
                literal, "contradiction", f"{write_fact(fact)} becomes both true and false at {when.text}"
            )

    def goal(self, section: Group) -> m.Formula:
        self.names.mark(section, "goal")
        if len(section.items) > 2:
            self.faults.error(section.items[2], "syntax", "the goal has several parts; join them with (and ...)")
        elif len(section.items) < 2:
            self.faults.error(section, "syntax", "expected a condition after :goal")
        self.section = "goal"
        soft: list[Wanted] = []
        parts = [self.condition(take_preferences(self, item, {}, soft), {}) for item in section.items[1:]]
        for name, around, body, scope in soft:
            self.soft_goals.append(
                m.Preference(name, (m.Constraint("at end", (self.condition(body, scope),)),), around)
            )
        goal = parts[0] if len(parts) == 1 else m.And(tuple(parts))
        wanted = conjuncts(goal)
        denied = {part.part for part in wanted if isinstance(part, m.Not) and isinstance(part.part, m.Atom)}
        for atom in dict.fromkeys(part for part in wanted if isinstance(part, m.Atom) and part in denied):
            fact = (atom.predicate, *atom.terms)
            place = Word("", *self.names.places.get(("goal", *fact), (section.line, section.column)))
            self.faults.error(place, "contradiction", f"the goal asks for both {write_fact(fact)} and its negation")
        return goal

    def metric(self, section: Group) -> m.Metric | None:
        if not self.has_parts(section, 2, "(:metric minimize EXPRESSION)"):
            return None
        direction = section.items[1]
        self.clock = "total-time"
        expression = self.expression(section.items[2], {})
        if isinstance(direction, Group) or direction.text not in ("minimize", "maximize"):
            self.faults.error(direction, "syntax", f"expected 'minimize' or 'maximize', but found {show(direction)}")
            return None
        if expression is None:
            return None
        return m.Metric(cast(Literal["minimize", "maximize"], direction.text), expression)
