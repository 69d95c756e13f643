"""Seeded random tasks, judged by unified-planning, by brute force, and by writing them out and reading them again."""

import itertools
import random
import re
from dataclasses import replace

import pytest

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.states import World
from llmp.pddl.validator import validate
from llmp.pddl.writer import write_domain, write_plan, write_problem

OBJECTS = {"o1": "big", "o2": "big", "o3": "small", "o4": "thing"}
ARITIES = {"p": 0, "q": 1, "r": 1, "s": 2}
TYPES = ["thing", "big", "small"]


class Maker:
    def __init__(self, seed, hiding=False):
        self.rng = random.Random(seed)
        self.hiding = hiding

    def atom(self, terms, names=tuple(ARITIES)):
        name = self.rng.choice(names)
        return f"({name} {' '.join(self.rng.choices(terms, k=ARITIES.get(name, 1)))})"

    def variable(self, terms):
        name = f"?v{self.rng.randrange(3) if self.hiding else len(terms)}"
        return f"({name} - {self.rng.choice(TYPES)})", [*terms, name, name]

    def formula(self, terms, depth):
        kind = self.rng.choice(["atom", "atom", "=", "<"] + ["not", "and", "or", "imply", "exists", "forall"] * depth)
        if kind == "atom":
            return self.atom(terms)
        if kind == "=":
            return f"(= {self.rng.choice(terms)} {self.rng.choice(terms)})"
        if kind == "<":
            return f"({self.rng.choice(['<', '>=', '='])} (+ (f {self.rng.choice(terms)}) 1) (* (g) 2))"
        if kind in ("exists", "forall"):
            declared, inner = self.variable(terms)
            return f"({kind} {declared} {self.formula(inner, depth - 1)})"
        return f"({kind} {' '.join(self.formula(terms, depth - 1) for _ in range(1 if kind == 'not' else 2))})"

    def effect(self, terms):
        declared, inner = self.variable(terms) if self.rng.random() < 0.3 else ("", terms)
        text = self.rng.choice(["{}", "(not {})"]).format(self.atom(inner))
        text = f"(when {self.formula(inner, 1)} {text})" if self.rng.random() < 0.4 else text
        return f"(forall {declared} {text})" if declared else text

    def action(self, name):
        terms = ["?a", "?b", "o1"]
        update = self.rng.choice(["(increase (f ?a) 1.5)", "(decrease (g) 1)", "(assign (f ?b) (- (g) 1))"])
        return f"""(:action {name} :parameters (?a ?b - thing) :precondition {self.formula(terms, 2)}
            :effect (and {update} {" ".join(self.effect(terms) for _ in range(3))}))"""

    def texts(self, rules=""):
        domain = f"""(define (domain d) (:requirements :adl :numeric-fluents) (:types big small - thing)
            (:constants o1 - big) (:predicates (p) (q ?x - thing) (r ?x - thing) (s ?x ?y - thing) (u ?x - thing))
            (:functions (f ?x - thing) (g)) {rules} {self.action("one")} {self.action("two")})"""
        facts = [self.atom(list(OBJECTS)) for _ in range(9)] + [f"(= (f {o}) {self.rng.randrange(4)})" for o in OBJECTS]
        problem = f"""(define (problem e) (:domain d) (:objects o2 - big o3 - small o4 - thing)
            (:init (= (g) 1) {" ".join(facts)}) (:goal {self.formula(list(OBJECTS), 3)}))"""
        return domain, problem

    def plan(self, world):
        """Mostly steps that can be taken, so that later steps and the goal get tested too."""
        steps, state = [], world.initial
        while len(steps) < 4:
            step = m.PlanStep(self.rng.choice(["one", "two"]), tuple(self.rng.choices(list(OBJECTS), k=2)))
            if not world.unmet_preconditions(step, state) or self.rng.random() < 0.05:
                steps.append(step)
                state = world.apply(step, state)
        return steps


def read(domain_text, problem_text):
    domain, faults = read_domain(domain_text)
    problem, issues = read_problem(problem_text, domain)
    assert {issue.code for issue in faults + issues} <= {"contradiction"}
    return domain, problem


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_verdicts_match_unified_planning():
    from unified_planning.engines.plan_validator import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader, outcomes = PDDLReader(), set()
    for seed in range(12):
        maker = Maker(seed)
        texts = maker.texts()
        domain, problem = read(*texts)
        theirs = reader.parse_problem_string(*texts)
        for _ in range(4):
            steps = maker.plan(World(domain, problem))
            plan = reader.parse_plan_string(theirs, write_plan(steps))
            expected = SequentialPlanValidator().validate(theirs, plan)
            failing = next((n for n, a in enumerate(plan.actions, 1) if a is expected.inapplicable_action), None)
            verdict = validate(domain, problem, steps)
            assert verdict.valid == (expected.status.name == "VALID"), seed
            assert verdict.valid or verdict.issues[0].step == failing, seed
            outcomes.add(verdict.valid or verdict.issues[0].code)
    assert outcomes == {True, "precondition", "goal"}


def brute_force(formula, world, facts, binding):
    def holds(part, more=()):
        return brute_force(part, world, facts, {**binding, **dict(more)})

    match formula:
        case m.Atom(predicate, terms):
            names = [binding.get(term, term) for term in terms]
            return names[0] == names[1] if predicate == "=" else (predicate, *names) in facts
        case m.Not(part):
            return not holds(part)
        case m.And(parts) | m.Or(parts):
            return (all if isinstance(formula, m.And) else any)(map(holds, parts))
        case m.Imply(condition, consequence):
            return not holds(condition) or holds(consequence)
        case m.Exists((variable,), part) | m.Forall((variable,), part):
            names = [name for name, kind in OBJECTS.items() if variable.types[0] in (kind, "thing")]
            return (all if isinstance(formula, m.Forall) else any)(holds(part, [(variable.name, n)]) for n in names)
    return world.holds(formula, world.initial, binding)


def test_quantifiers_and_recursive_rules_match_brute_force():
    for seed in range(150):
        maker = Maker(seed, hiding=True)
        step = maker.rng.choice(["(exists (?y - thing) (and {} (u ?y)))", "(forall (?y - thing) (or {} (u ?y)))"])
        body = f"(or {maker.formula(['?x'], 2)} {step.format(maker.formula(['?x', '?y'], 1))})"
        domain, problem = read(*maker.texts(f"(:derived (u ?x - thing) {body})"))
        world, facts = World(domain, problem), set(problem.facts)
        for name in list(OBJECTS) * len(OBJECTS):
            if brute_force(domain.axioms[0].body, world, facts, {"?x": name}):
                facts.add(("u", name))
        for formula in (problem.goal, m.Not(problem.goal), *(m.Atom("u", (name,)) for name in OBJECTS)):
            expected = brute_force(formula, world, facts, {})
            assert world.holds(formula, world.initial) == expected, seed
            assert (not world.unmet(formula, world.initial)) == expected, seed


def test_what_is_written_reads_back_the_same():
    for seed in range(150):
        domain, problem = read(*Maker(seed, hiding=True).texts())
        again, problem_again = read(write_domain(domain), write_problem(problem))
        assert (replace(again, requirements=domain.requirements), problem_again) == (domain, problem), seed


TIMED = """(:durative-action long :parameters (?a - thing) :duration (and (<= ?duration (g)) (>= ?duration 1))
    :condition (and (at start (q ?a)) (forall (?b - big) (over all (r ?b))))
    :effect (and (when (at end (p)) (at end (r ?a))) (at start (scale-up (g) (/ ?duration 2)))))
    (:derived (u ?x - thing) (not (q ?x)))"""
JUNK = (
    "( ) ) ( () (()) - ? : ; \n ``` # #t 0 -1 1e999 1/0 é \x00 \x1b [ ] and not either at start over all when forall "
    "= / define domain problem object number ?duration total-time :action :effect :init :goal :types :metric :derived"
)


def mutated(text, rng):
    words = re.findall(r"[()\n]|[^\s()]+", text)
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at = rng.randrange(len(words) + 1)
        new = rng.choice([[], [rng.choice(JUNK.split(" "))], rng.sample(words, min(len(words), 1))])
        words[at : at + rng.choice([0, 1, 1, 1, 3, 9, 10_000][: rng.randint(2, 7)])] = new
    return " ".join(words)


@pytest.mark.parametrize("block", range(2))
def test_mutated_files_raise_nothing_but_input_errors(block):
    rng, faulty = random.Random(block), 0
    for seed, target in itertools.product(range(block * 100, block * 100 + 100), range(3)):
        texts = [*Maker(seed).texts(TIMED), "0.0: (one o1 o2)\n1: (long o3) [1]\n2: (two o4 o4)"]
        texts[1] = texts[1].replace("(:init", "(:metric minimize (total-time)) (:init (at 2 (not (p)))")
        texts[target] = mutated(texts[target], rng)
        try:
            domain, issues = read_domain(texts[0])
            problem, more = read_problem(texts[1], domain)
            steps, rest = read_plan(texts[2])
        except InputError:
            continue
        issues += more + rest
        assert all(issue.line and issue.message.isprintable() for issue in issues), texts[target]
        if any(issue.severity == "error" for issue in issues):
            faulty += 1
        else:
            read(write_domain(domain), write_problem(problem))
        if domain and problem:
            verdict = validate(domain, problem, steps, back_to_back=seed % 2 == 0)
            assert verdict.valid != bool(verdict.issues)
    assert faulty > 150
