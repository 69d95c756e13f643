"""From statements, through the rules, to a PDDL problem."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, islice

from llmp.domain.corrections import unclear
from llmp.domain.facts import RuleFact, given_facts, rule_facts, standing, time_context, with_one_speaker
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.general import DIFFERENT, SAME_NAME
from llmp.domain.names import doubtful_pairs
from llmp.domain.objects import Objects
from llmp.domain.plan_rules.forms import is_rule
from llmp.domain.plan_rules.scenes import with_rules
from llmp.domain.rules import Derived, run_rules
from llmp.domain.scene import Scene
from llmp.domain.symbols import Constant
from llmp.domain.timed_literals import minutes, timed
from llmp.domain.timeline.calendar import Calendar
from llmp.domain.timeline.openings import Openings
from llmp.domain.timeline.rule_terms import TimeTerms
from llmp.domain.values import Term
from llmp.errors import InputError
from llmp.language.times.saying import say_clock, say_duration
from llmp.language.times.units import DAY
from llmp.pddl.logic import conjoin
from llmp.pddl.model import And, Atom, Fact, Fluent, Formula, Metric, Not, Number, Parameter, Problem
from llmp.pddl.tokens import simplest
from llmp.pddl.writer import write_number

MAX_OBJECTS = 100_000
_MAX_LISTED = 8


@dataclass(frozen=True)
class Question:
    """An objection to the statements. `names` are the objects that it is about, as the user spells them.

    A question that takes yes or no has the statement that each of these stands for.
    """

    text: str
    names: tuple[str, ...] = ()
    if_yes: Statement | None = None
    if_no: Statement | None = None


@dataclass(frozen=True)
class Draft:
    """There is a scene exactly when there are no questions. `liftable` has, by key, assumptions to try without."""

    scene: Scene | None
    questions: tuple[Question, ...] = ()
    assumptions: tuple[str, ...] = ()
    liftable: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def build(folder: DomainFolder, statements: Sequence[Statement], lifted: Sequence[str] = ()) -> Draft:
    claims = standing(spoken := with_one_speaker(folder, statements))
    objects = Objects(folder, claims)
    if objects.conflicts:
        return Draft(None, tuple(Question(text, (name,)) for text, name in objects.conflicts))
    if pairs := list(islice(doubtful_pairs(folder, objects, statements), _MAX_LISTED)):
        return Draft(None, tuple(_same_or_different(*pair) for pair in pairs))
    if doubts := list(islice(unclear(spoken, claims), _MAX_LISTED)):
        return Draft(None, tuple(Question(text, tuple(no.names()), yes, no) for text, yes, no in doubts))
    times = time_context(folder, claims)
    facts = [*rule_facts(folder, claims, objects, times), *(("lifted", (Constant(key),)) for key in lifted)]
    if times.timeline.doubts.questions:
        return Draft(None, tuple(map(Question, times.timeline.doubts.questions)))
    if not (run := _derive(folder, facts, times)):
        return Draft(None, (Question("These facts cannot all be true in this domain. Which one is wrong?"),))
    (derived, openings), calendar = run, times.timeline.calendar
    folder = folder.in_variant(next((str(name) for (name,) in derived["pddl_variant"]), None))
    output = _Output(folder, objects, derived, calendar)
    questions = [*output.messages("question"), *(output.overlap(*each) for each in openings.overlaps())]
    keys = dict.fromkeys(str(key) for key, *_ in derived["liftable"])
    liftable = {key: tuple(each.text for each in output.messages("liftable", key)) for key in keys}
    assumed = [*times.timeline.doubts.assumptions, *openings.assumptions()]
    assumptions = (*assumed, *(each.text for each in output.messages("assumption")), *chain(*liftable.values()))
    rules = list(filter(is_rule, statements))
    has_goal = any(derived[name] for name in ("goal", "goal_not", "maximize")) or any(r.form.is_goal for r in rules)
    if not questions and not has_goal:
        questions = [Question("What is the goal? The task does not say what should be true in the end.")]
    if questions:
        return Draft(None, tuple(questions), assumptions)
    scene = Scene(folder, output.problem(openings), objects.labels, output.made_from(), calendar)
    if rules or derived["no_step_with"]:
        scene, vague = with_rules(scene, objects, statements, [str(name) for (name,) in derived["no_step_with"]])
        if vague:
            return Draft(None, tuple(map(Question, vague)), assumptions)
    return Draft(scene, (), assumptions, liftable)


def _derive(folder: DomainFolder, facts: list[RuleFact], times: TimeTerms) -> tuple[Derived, Openings] | None:
    """The rules say what each activity needs open. If some work outlasts its openings, they run again, knowing that."""
    if (derived := run_rules(folder.rules, folder.rules_file, facts)) is None:
        return None
    openings = Openings(derived, times, folder.rules_file)
    if found := [fact for fact in openings.findings() if fact[0] in folder.rules]:
        again = run_rules(folder.rules, folder.rules_file, [*facts, *found])
        return None if again is None else (again, Openings(again, times, folder.rules_file))
    return derived, openings


def _same_or_different(name: str, other: str) -> Question:
    same = Statement.plain(SAME_NAME, {"name": (other,), "other": (name,)})
    different = Statement.plain(DIFFERENT, {"name": (name,), "other": (other,)})
    text = f'Are {name} and {other} one and the same? If so, say "{same}"; if not, "{different}".'
    return Question(text, (name, other), same, different)


def objections(folder: DomainFolder, problem: Problem) -> list[str]:
    """What the `#program check.` part of the rules makes of a problem that was written as PDDL."""
    if not re.search(r"#program\s+check\b", folder.rules):
        return []
    output = _rules_on(folder, problem, ("base", "check"))
    return [each.text for each in output.messages("question")] if output else ["The domain's rules reject these facts."]


def with_whole_goal(folder: DomainFolder, problem: Problem) -> Problem:
    """The problem with the goals that, by the `#program complete.` part of the rules, follow from its own."""
    if not re.search(r"#program\s+complete\b", folder.rules):
        return problem
    output = _rules_on(folder, replace(problem, goal=conjoin([problem.goal])), ("base", "complete"))
    return (
        replace(
            problem,
            goal=And((problem.goal, output.goal())),
        )
        if output
        else problem
    )


def _rules_on(folder: DomainFolder, problem: Problem, parts: Sequence[str]) -> "_Output | None":
    objects = Objects(folder, ())
    objects.labels = {name: name for name in problem.objects}
    objects.types = {name: types[0] for name, types in problem.objects.items()}
    derived = run_rules(folder.rules, folder.rules_file, given_facts(folder, problem, objects), parts)
    return None if derived is None else _Output(folder, objects, derived, Calendar())


class _Output:
    """Turns what the rules derived into objects, messages and a problem."""

    def __init__(self, folder: DomainFolder, objects: Objects, derived: Derived, calendar: Calendar) -> None:
        self._folder, self._objects, self._derived, self._calendar = folder, objects, derived, calendar
        self._made: dict[Term, str] = {}
        if len(derived["object"]) + len(objects.types) > MAX_OBJECTS:
            raise InputError(f"The task has more than the limit of {MAX_OBJECTS:,} objects.")
        self._labels = {term: (str(template), terms) for term, template, *terms in derived["label"]}
        for term, type_name in derived["object"]:
            settled = self._declared(str(type_name), {**folder.pddl.types, **folder.kinds}, "type")
            if name := self._known(term):
                objects.types[name] = settled
            else:
                self._made[term] = objects.add(self._words(term), settled)

    def messages(self, predicate: str, key: str | None = None) -> list[Question]:
        """Messages that differ only in their first name are joined into one, where the template says `{all}`."""
        grouped: dict[tuple[Term, ...], list[Term]] = {}
        rows = self._derived[predicate]
        for template, *terms in rows if key is None else (row[1:] for row in rows if row[0] == key):
            joined = 1 if "{all}" in str(template) else 0
            grouped.setdefault((template, *terms[joined:]), []).extend(terms[:joined])
        messages = []
        for (template, *terms), listed in grouped.items():
            names = [self._words(term) for term in listed]
            more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
            text = self._fill(str(template), terms, ", ".join(names[:_MAX_LISTED]) + more)
            messages.append(Question(text, (*names, *(self._words(term) for term in terms if self._known(term)))))
        return messages

    def overlap(self, owner: Term, one: str, other: str) -> Question:
        who = self._words(owner)
        how = "Say it in one statement, as a correction."
        return Question(f'Do "{one}" and "{other}" add up for {who}, or does only their overlap count? {how}', (who,))

    def made_from(self) -> dict[str, tuple[str, ...]]:
        def stated(term: Term) -> list[str]:
            if term in self._labels:
                return [name for part in self._labels[term][1] for name in stated(part)]
            return [name] if term not in self._made and (name := self._known(term)) else []

        return {name: tuple(stated(term)) for term, name in self._made.items()}

    def goal(self) -> And:
        goals: list[Formula] = [self._atom(term) for (term,) in self._derived["goal"]]
        return And((*goals, *(Not(self._atom(term)) for (term,) in self._derived["goal_not"])))

    def problem(self, openings: Openings) -> Problem:
        pddl, derived = self._folder.pddl, self._derived
        values: dict[Fact, Number] = {}
        for term, number in derived["value"]:
            match number:
                case int():
                    values[self._fact(term, pddl.functions, "function")] = number
                case ("decimal", str(ratio)) if re.fullmatch(r"-?\d+(/[1-9]\d*)?", ratio):
                    values[self._fact(term, pddl.functions, "function")] = simplest(Fraction(ratio))
                case ("seconds", int(seconds)):
                    values[self._fact(term, pddl.functions, "function")] = minutes(seconds)
                case _:
                    raise self._fault(f"value({self._words(term)}, ...) is given something other than a number")
        initial = [self._fact(term, pddl.predicates, "predicate") for (term,) in derived["init"]]
        windows = {self._fact(term, pddl.predicates, "predicate"): spans for term, spans in openings.windows().items()}
        facts, timed_literals = timed(initial, windows)
        has_cost = "total-cost" in pddl.functions
        return Problem(
            name="task",
            domain_name=pddl.name,
            objects={
                name: (pddl_type,)
                for name, type_name in self._objects.types.items()
                if (pddl_type := self._pddl_type(type_name)) and name not in pddl.constants
            },
            facts=facts,
            timed_literals=timed_literals,
            values={("total-cost",): 0, **values} if has_cost else values,
            goal=self.goal(),
            metric=self._metric() or (Metric("minimize", Fluent("total-cost")) if has_cost else None),
        )

    def _metric(self) -> Metric | None:
        functions = {"total-time": (), **self._folder.pddl.functions}
        for direction in ("minimize", "maximize"):
            for (term,) in self._derived[direction]:
                function, *names = self._fact(term, functions, "function")
                return Metric(direction, Fluent(function, tuple(names)))
        return None

    def _pddl_type(self, type_name: str) -> str:
        """The nearest PDDL type at or above a kind, or "" for one that the PDDL never sees."""
        ancestors = self._folder.ancestors(type_name) & self._folder.pddl.types.keys()
        return max(ancestors, key=lambda each: len(self._folder.ancestors(each)), default="")

    def _atom(self, term: Term) -> Atom:
        predicate, *names = self._fact(term, self._folder.pddl.predicates, "predicate")
        return Atom(predicate, tuple(names))

    def _fact(self, term: Term, declared: Mapping[str, Sequence[Parameter]], kind: str) -> Fact:
        head, *terms = term if isinstance(term, tuple) else (term,)
        name = self._declared(str(head), declared, kind)
        if len(terms) != len(declared[name]):
            raise self._fault(f'"{name}" takes {len(declared[name])} arguments, but the rules give it {len(terms)}')
        names = []
        for each, parameter in zip(terms, declared[name], strict=True):
            if not (known := self._known(each)):
                raise self._fault(f'"{self._words(each)}" in "{name}" is no object; declare it with object(X, type)')
            types = self._folder.pddl.constants.get(known) or (self._objects.types[known],)
            if not any(self._folder.ancestors(type_name) & set(parameter.types) for type_name in types):
                raise self._fault(f'"{name}" needs a {parameter.types[0]}, but "{self._words(each)}" is a {types[0]}')
            names.append(known)
        return (name, *names)

    def _declared(self, name: str, declared: Mapping[str, object], kind: str) -> str:
        if name in declared:
            return name
        for each in declared:
            if each.replace("-", "_") == name:
                return each
        raise self._fault(f'the domain has no {kind} "{name}"')

    def _known(self, term: Term) -> str | None:
        """The PDDL name of an object that is stated, made by the rules, or a constant of the domain."""
        if isinstance(term, str) and not isinstance(term, Constant) and term in self._objects.types:
            return term
        if term in self._made:
            return self._made[term]
        names = (term, term.replace("_", "-")) if isinstance(term, str) else ()
        return next((name for name in names if name in self._folder.pddl.constants), None)

    def _words(self, term: Term) -> str:
        if name := self._known(term):
            return self._objects.labels.get(name, name)
        if term in self._labels:
            return self._fill(*self._labels[term])
        match term:
            case ("decimal", str(ratio)):
                return write_number(Fraction(ratio))
            case ("seconds", int(seconds)):
                return say_duration(seconds)
            case ("time", int(seconds)):
                return self._calendar.say(seconds)
            case ("time", str(), int(seconds)):
                return say_clock(seconds % DAY)
            case ("time", int(day), int(seconds)):
                return self._calendar.say(self._calendar.at(day, seconds))
            case ("day", int(index)):
                return self._calendar.day(index)
        return " ".join(map(self._words, term)) if isinstance(term, tuple) else str(term)

    def _fill(self, template: str, terms: Sequence[Term], listed: str = "") -> str:
        words = map(self._words, terms)
        return re.sub(r"\{(all)?\}", lambda slot: listed if slot[1] else next(words, "?"), template)

    def _fault(self, message: str) -> InputError:
        return InputError(f"{self._folder.rules_file}: {message}")
