"""Trees to checked actions, instantaneous and durative."""

from collections.abc import Iterator
from typing import Literal, cast

from llmp.pddl import model as m
from llmp.pddl.constraint_reader import Wanted, take_preferences
from llmp.pddl.formulas import UPDATES, FormulaReader, Scope, moment, scope_of
from llmp.pddl.logic import conjoin, conjuncts, rename
from llmp.pddl.tokens import Group, Node, Word, show, suggestion

_Update = Literal["assign", "increase", "decrease", "scale-up", "scale-down"]
_MOMENTS = ("at start", "over all", "at end")


class ActionReader(FormulaReader):
    def action(self, name: str, section: Group) -> m.Action:
        fields = self._fields(section, (":parameters", ":precondition", ":effect"))
        parameters = self._parameters(fields[":parameters"])
        scope = self._scope(parameters, fields)
        wanted: list[Wanted] = []
        precondition = self.condition(take_preferences(self, fields[":precondition"], scope, wanted), scope)
        soft = tuple(m.SoftCondition(label, self.condition(body, inner), each) for label, each, body, inner in wanted)
        return m.Action(name, parameters, precondition, tuple(self._effects(fields[":effect"], scope)), soft)

    def durative_action(self, name: str, section: Group) -> m.DurativeAction:
        fields = self._fields(section, (":parameters", ":duration", ":condition", ":effect"))
        parameters = self._parameters(fields[":parameters"])
        scope = self._scope(parameters, fields)
        if not any(isinstance(item, Word) and item.text == ":duration" for item in section.items):
            self.faults.error(section, "syntax", f"the durative action '{name}' has no :duration")
        self.clock = "?duration"
        duration = conjoin(self._duration(fields[":duration"], scope))
        wanted: list[Wanted] = []
        conditions = list(self._timed_conditions(take_preferences(self, fields[":condition"], scope, wanted), scope))
        soft = tuple(each for preference in wanted for each in self._timed_preference(*preference))
        effects = list(self._timed_effects(fields[":effect"], scope))
        self.clock = None
        first, during, last = (conjoin(part for at, part in conditions if at == when) for when in _MOMENTS)
        starting, ending = (tuple(effect for at, effect in effects if at == when) for when in _MOMENTS[::2])
        return m.DurativeAction(name, parameters, duration, first, during, last, starting, ending, soft)

    def _timed_preference(
        self, name: str, around: tuple[m.Parameter, ...], body: Node, scope: Scope
    ) -> list[m.SoftCondition]:
        parts = list(self._timed_conditions(body, scope))
        moments = sorted({when for when, _ in parts})
        if len(moments) > 1:
            self.faults.unsupported(body, "preferences that are tested at several times of an action")
        return [m.SoftCondition(name, conjoin(part for _, part in parts), around, when) for when in moments[:1]]

    def _scope(self, parameters: tuple[m.Parameter, ...], fields: dict[str, Node]) -> Scope:
        """`:vars` is refused, but its variables are not blamed again wherever they are used."""
        return scope_of((*parameters, *(self._parameters(fields[":vars"]) if ":vars" in fields else ())))

    def _fields(self, section: Group, keys: tuple[str, ...]) -> dict[str, Node]:
        """The value after each keyword. One that is left out is `()`."""
        self.reported.clear()
        values: dict[str, list[Node]] = {}
        current: list[Node] | None = None
        for item in section.items[2:]:
            if isinstance(item, Word) and (item.text[0] == ":" or f":{item.text.rstrip(':')}" in keys):
                current = values.setdefault(self._key(item, keys, values), [])
            elif current is None:
                self.faults.expected(item, f"one of {', '.join(keys)}")
                current = []
            else:
                current.append(item)
        fields: dict[str, Node] = dict.fromkeys(keys, Group([], section.line, section.column))
        for key, nodes in values.items():
            if key in (*keys, ":vars") and len(nodes) == 1:
                fields[key] = nodes[0]
            elif key in keys and not nodes:
                self.faults.error(section, "syntax", f"expected something in brackets after {key}")
            elif key in keys:
                listed = key == ":parameters"
                advice = "put them in one pair of brackets" if listed else "join them with (and ...)"
                self.faults.error(nodes[1], "syntax", f"{key} is followed by several parts; {advice}")
                inner = [part for node in nodes for part in (node.items if isinstance(node, Group) else [node])]
                place = nodes[0].line, nodes[0].column
                fields[key] = Group(inner if listed else [Word("and", *place), *nodes], *place)
        return fields

    def _key(self, word: Word, keys: tuple[str, ...], seen: dict[str, list[Node]]) -> str:
        key = word.text
        if key == ":vars":
            self.faults.unsupported(word, "local variables (:vars)")
        elif key not in keys:
            near = suggestion(key, keys)
            self.faults.error(word, "syntax", f"expected one of {', '.join(keys)}, but found {show(word)}{near}")
            key = near.split("'")[1] if near else key
        if key in seen:
            self.faults.error(word, "duplicate", f"this action already has {key}")
            return ""
        return key

    def _parameters(self, node: Node) -> tuple[m.Parameter, ...]:
        if isinstance(node, Word):
            self.faults.expected(node, "parameters in brackets")
        return self.names.parameters(node.items if isinstance(node, Group) else [node])

    def _effects(self, node: Node, scope: Scope) -> list[m.Effect]:
        if isinstance(node, Word):
            self.faults.expected(node, "an effect in brackets")
            return []
        head, rest = "" if self.is_predicate(node) else node.head, node.items[1:]
        if head == "and" or not node.items:
            return [effect for item in rest for effect in self._effects(item, scope)]
        if head == "forall":
            parameters, inner = self.quantified(node, scope)
            return [_for_all(parameters, effect, scope) for item in rest[1:] for effect in self._effects(item, inner)]
        if head == "when":
            if not self.has_parts(node, 2, "(when CONDITION EFFECT)"):
                return []
            condition = self.condition(rest[0], scope)
            return [_when(condition, effect) for item in rest[1:] for effect in self._effects(item, scope)]
        change = self._change(node, head, scope)
        return [m.Effect(change)] if change else []

    def _change(self, group: Group, head: str, scope: Scope) -> m.Add | m.Delete | m.Update | None:
        if head in UPDATES:
            if not self.has_parts(group, 2, f"({head} FUNCTION VALUE)"):
                return None
            fluent, value = self.fluent(group.items[1], scope), self.expression(group.items[2], scope)
            if fluent and fluent.function == self.clock:
                self.faults.error(group, "syntax", "an effect cannot change ?duration")
            elif fluent and value is not None:
                return m.Update(cast(_Update, head), fluent, value)
        elif head in ("oneof", "probabilistic"):
            self.faults.unsupported(group, f"uncertain effects ({head})")
        elif head in ("or", "imply", "exists", "=", "<", "<=", ">", ">=") or moment(group):
            advice = "; set a function with 'assign'" if head == "=" else ""
            self.faults.error(group, "syntax", f"'{moment(group) or head}' cannot be used in this effect{advice}")
        elif head != "not" or self.has_parts(group, 1, "(not FACT)"):
            atom = self.atom(group.items[1] if head == "not" else group, scope)
            if atom and atom.predicate in self.names.derived:
                self.faults.error(group, "derived", f"'{atom.predicate}' is derived, so no effect may change it")
            elif atom:
                return m.Delete(atom) if head == "not" else m.Add(atom)
        return None

    def _duration(self, node: Node, scope: Scope) -> Iterator[m.Formula]:
        for part in _joined(node):
            if isinstance(part, Group) and moment(part) == "at end":
                self.faults.unsupported(part, "duration constraints 'at end'")
            elif isinstance(part, Group) and moment(part) == "at start":
                yield from self._duration(part.items[2], scope)
            elif isinstance(part, Group) and part.head in ("=", "<=", ">=", "<", ">") and "?duration" in show(part):
                yield self.comparison(part, scope)
            else:
                self.faults.expected(part, "a duration such as (= ?duration 5)")

    def _timed_conditions(self, node: Node, scope: Scope) -> Iterator[tuple[str, m.Formula]]:
        for part in _joined(node):
            if isinstance(part, Group) and (when := moment(part)):
                self.has_parts(part, 2, f"({when} CONDITION)")
                for item in part.items[2:]:
                    yield when, self.condition(item, scope)
            elif isinstance(part, Group) and part.head == "forall":
                parameters, inner = self.quantified(part, scope)
                for item in part.items[2:]:
                    for when, body in self._timed_conditions(item, inner):
                        yield when, m.Forall(parameters, body)
            else:
                self.faults.expected(part, "(at start ...), (over all ...) or (at end ...)")

    def _timed_effects(self, node: Node, scope: Scope) -> Iterator[tuple[str, m.Effect]]:
        for part in _joined(node):
            if isinstance(part, Group) and (when := moment(part)) and when != "over all":
                self.has_parts(part, 2, f"({when} EFFECT)")
                for item in part.items[2:]:
                    yield from ((when, effect) for effect in self._effects(item, scope))
            elif isinstance(part, Group) and part.head == "forall":
                parameters, inner = self.quantified(part, scope)
                for item in part.items[2:]:
                    for when, effect in self._timed_effects(item, inner):
                        yield when, _for_all(parameters, effect, scope)
            elif isinstance(part, Group) and part.head == "when":
                if self.has_parts(part, 2, "(when CONDITION EFFECT)"):
                    yield from self._timed_when(part, scope)
            elif _mentions_time(part):
                self.faults.unsupported(part, "continuous effects (#t)")
            else:
                self.faults.expected(part, "(at start ...) or (at end ...)")

    def _timed_when(self, group: Group, scope: Scope) -> Iterator[tuple[str, m.Effect]]:
        conditions = list(self._timed_conditions(group.items[1], scope))
        for when, effect in self._timed_effects(group.items[2], scope):
            if any(at != when for at, _ in conditions):
                self.faults.unsupported(group, "conditional effects whose condition is tested at another time")
                return
            yield when, _when(conjoin(part for _, part in conditions), effect)


def _joined(node: Node) -> list[Node]:
    if isinstance(node, Group) and (node.head == "and" or not node.items):
        return [part for item in node.items[1:] for part in _joined(item)]
    return [node]


def _mentions_time(node: Node) -> bool:
    return node.text == "#t" if isinstance(node, Word) else any(map(_mentions_time, node.items))


def _when(condition: m.Formula, effect: m.Effect) -> m.Effect:
    return m.Effect(effect.change, conjoin([condition, *conjuncts(effect.condition)]), effect.parameters)


def _for_all(parameters: tuple[m.Parameter, ...], effect: m.Effect, outer: Scope) -> m.Effect:
    """An effect lists its variables in one flat row, so one that hides an outer variable gets a new name."""
    fresh = {p.name: f"{p.name}__{len(effect.parameters)}" for p in parameters if p.name in outer}
    if fresh:
        parameters = tuple(m.Parameter(fresh.get(p.name, p.name), p.types) for p in parameters)
        effect = rename(effect, fresh)
    return m.Effect(effect.change, effect.condition, parameters + effect.parameters)
