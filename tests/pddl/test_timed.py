import random
import time
from dataclasses import replace
from fractions import Fraction

import pytest

import llmp
from llmp.pddl.model import PlanStep
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.validator import validate
from llmp.pddl.writer import write_domain, write_problem

TEXT = """
(define (domain studio)
  (:types pot kiln)
  (:predicates (open) (idle ?k - kiln) (fired ?p - pot) (before ?p ?q - pot) (busy))
  (:functions (takes ?p - pot) (gas) (trolleys))
  (:derived (busy) (exists (?k - kiln) (not (idle ?k))))
  (:durative-action fire :parameters (?p - pot ?k - kiln)
    :duration (= ?duration (takes ?p))
    :condition (and (at start (idle ?k)) (over all (open))
                    (forall (?q - pot) (at start (imply (before ?q ?p) (fired ?q)))))
    :effect (and (at start (not (idle ?k))) (at end (idle ?k)) (at end (fired ?p))
                 (at end (increase (gas) (* 2 ?duration)))))
  (:durative-action wheel :parameters ()
    :duration (and (>= ?duration (/ 1 3)) (<= ?duration 4))
    :condition (and (at start (>= (trolleys) 1)) (at end (open)))
    :effect (and (at start (decrease (trolleys) 1)) (at end (increase (trolleys) 1))))
  (:durative-action sweep :parameters () :duration (= ?duration 2) :condition (over all (not (busy))) :effect ())
  (:action lock :parameters () :precondition (open) :effect (not (open))))
"""
DOMAIN, FAULTS = read_domain(TEXT)


def studio(pots="bowl vase cup lid", facts=None, goal="(and)", metric="(total-time)"):
    facts = facts or (
        "(= (takes bowl) 3) (= (takes vase) 2) (= (takes cup) 0) (= (takes lid) 0) (before bowl cup) (before cup lid)"
        "(at 1 (open)) (at 10 (not (open)))"
    )
    text = f"""(define (problem day) (:domain studio) (:objects {pots} - pot big small - kiln)
      (:init (idle big) (idle small) (= (gas) 0) (= (trolleys) 2) {facts})
      (:goal {goal}) (:metric minimize {metric}))"""
    problem, issues = read_problem(text, DOMAIN)
    assert FAULTS == issues == []
    return problem


def verdict(plan, back_to_back=False, **problem):
    steps, issues = read_plan(plan.replace(" | ", "\n"))
    assert issues == []
    return validate(DOMAIN, studio(**problem), steps, back_to_back=back_to_back)


@pytest.mark.parametrize(
    ("plan", "strict", "back_to_back"),
    [
        ("1: (fire bowl big) [3] | 4.001: (fire vase big) [2]", None, None),
        ("4: (fire vase big) [2] | 1: (fire bowl big) [3]", "interference", None),
        ("1: (fire bowl big) [3] | 3.9: (fire vase big) [2]", "precondition", "precondition"),
        ("2: (fire bowl big) [3] | 2: (fire vase big) [2]", "interference", "precondition"),
        ("0.9: (fire bowl big) [3]", "over-all", "over-all"),
        ("7: (fire bowl big) [3]", None, None),
        ("7.1: (fire bowl big) [3]", "over-all", "over-all"),
        ("2: (fire bowl big) [3] | 3: (lock)", "over-all", "over-all"),
        ("2: (fire bowl big) [3] | 5: (lock)", None, None),
        ("2: (fire bowl big) [2.9999]", None, "duration"),
        ("2: (fire bowl big) [2.998]", "duration", "duration"),
        ("1: (fire bowl big) [3] | 4.0001: (fire vase big) [2]", "interference", None),
        ("1: (fire bowl big) [3] | 4.0002: (fire vase big) [2]", None, None),
        ("2: (wheel) [4.5]", "duration", "duration"),
        ("2: (wheel) [0.333]", None, None),
        ("2: (wheel) [0.33]", "duration", "duration"),
        ("8: (wheel) [2]", "interference", None),
        ("8: (wheel) [3]", "precondition", "precondition"),
        ("2: (wheel) [1] | 2: (wheel) [1]", "interference", None),
        ("2: (wheel) [1] | 2: (wheel) [1] | 2: (wheel) [1]", "interference", "precondition"),
        ("2: (sweep) [2] | 3: (fire vase small) [2]", "over-all", "over-all"),
        ("2: (sweep) [2] | 4: (fire vase small) [2]", None, None),
        ("1: (fire bowl big) [3] | 4: (fire vase big) [2] | 4: (fire lid big) [0] | 4: (fire cup big) [0]",
         "interference", None),
        ("1: (fire bowl big) [3] | 10: (fire cup big) [0]", "interference", None),
        ("1: (fire bowl big) [3] | 11: (fire cup big) [0]", "interference", "over-all"),
        ("1: (fire bowl big) [3] | 5: (fire lid big) [0]", "interference", "precondition"),
        ("(fire bowl big)", "timing", "timing"),
        ("2.0: (fire bowl big)", "timing", "timing"),
        ("-1: (sweep) [2]", "timing", "timing"),
        ("2: (fire big bowl) [3]", "type", "type"),
    ],
)  # fmt: skip
def test_both_semantics(plan, strict, back_to_back):
    for mode, code in ((False, strict), (True, back_to_back)):
        result = verdict(plan, mode)
        assert (result.valid, {issue.code for issue in result.issues}) == (not code, {code} - {None})


def test_makespan_and_metrics():
    plan = "1: (fire bowl big) [3] | 2: (fire vase small) [2] | 4.5: (sweep) [2]"
    assert (verdict(plan).makespan, verdict(plan).cost) == (Fraction(13, 2), Fraction(13, 2))
    assert verdict(plan, metric="(gas)").cost == verdict(plan, True, metric="(gas)").cost == 10
    assert verdict(plan, True, goal="(open)").valid
    assert "a timed literal at time 10 made it false" in verdict(plan, goal="(open)").issues[0].message
    assert [issue.code for issue in verdict(plan, goal="(fired cup)").issues] == ["goal"]


def test_messages_name_the_time_and_the_cause():
    (issue,) = verdict("1: (sweep) [2] | 8: (fire bowl big) [3]").issues
    assert (issue.step, issue.line) == (2, 2)
    assert "at time 10, the over-all condition (open) is false; a timed literal at time 10" in issue.message
    (issue,) = verdict("1: (fire bowl big) [3] | 4: (fire vase big) [2]").issues
    assert "(idle big), which step 1 (fire bowl big) adds at the same instant" in issue.message
    assert "the duration is 4, but must be 3" in verdict("1: (fire bowl big) [4]").issues[0].message


def test_instantaneous_steps_that_share_a_time_must_not_interfere():
    domain, _ = read_domain(
        "(define (domain d) (:predicates (p)) (:action a :effect (p)) (:action b :precondition (p)))"
    )
    problem, _ = read_problem("(define (problem q) (:domain d) (:init) (:goal (p)))", domain)
    plans = ("0: (a)\n0: (b)", "5: (b)\n2: (a)", "2: (b)\n5: (a)")
    assert [validate(domain, problem, read_plan(plan)[0]).valid for plan in plans] == [False, True, False]


def test_timed_files_survive_writing():
    again, issues = read_domain(write_domain(DOMAIN))
    assert (replace(again, requirements=()), issues) == (DOMAIN, [])
    assert {":durative-actions", ":duration-inequalities"} < set(again.requirements)
    assert read_problem(write_problem(studio()), DOMAIN) == (studio(), [])


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("(increase (gas) (* #t 2))", "continuous effects"),
        ("(when (at start (open)) (at end (fired ?p)))", "another time"),
        ("(fired ?p)", "expected (at start ...) or (at end ...)"),
    ],
)
def test_what_a_durative_action_cannot_say(new, words):
    (issue,) = read_domain(TEXT.replace("(at end (fired ?p))", new))[1]
    assert words in issue.message


def schedule(rng, count):
    """A tight schedule on two kilns, with precedences that it keeps."""
    free, jobs = {"big": 0, "small": 0}, []
    for number in range(count):
        kiln, length = rng.choice(list(free)), rng.randint(1, 4)
        jobs.append(PlanStep("fire", (f"p{number}", kiln), free[kiln], length))
        free[kiln] += length
    pairs = [(a, b) for a in range(count) for b in range(a, min(a + 4, count)) if ends(jobs[a]) <= jobs[b].start]
    facts = [f"(= (takes p{n}) {job.duration})" for n, job in enumerate(jobs)]
    facts += [f"(before p{a} p{b})" for a, b in pairs] + [f"(open) (at {max(free.values())} (not (open)))"]
    goal = "(forall (?p - pot) (fired ?p))"
    return studio(" ".join(job.args[0] for job in jobs), " ".join(facts), goal), jobs, pairs


def ends(job):
    return job.start + job.duration


def test_schedules_broken_on_purpose_get_the_verdict_of_plain_arithmetic():
    rng, outcomes = random.Random(4), []
    for _ in range(200):
        problem, jobs, pairs = schedule(rng, 6)
        closing, at = max(map(ends, jobs)), rng.randrange(len(jobs))
        args = (jobs[at].args[0], rng.choice(["big", "small"]))
        jobs[at] = replace(jobs[at], args=args, start=max(0, jobs[at].start + rng.randint(-2, 2)))
        clash = any(a.args[1] == b.args[1] and a.start <= b.start < ends(a) for a in jobs for b in jobs if a is not b)
        right = not clash and all(ends(jobs[a]) <= jobs[b].start for a, b in pairs) and ends(jobs[at]) <= closing
        assert validate(DOMAIN, problem, rng.sample(jobs, len(jobs)), back_to_back=True).valid == right
        outcomes.append(right)
    assert 20 < sum(outcomes) < 180


def test_a_long_schedule_is_quick():
    problem, jobs, _ = schedule(random.Random(1), 2000)
    started = time.process_time()
    assert validate(DOMAIN, problem, jobs, back_to_back=True).makespan == max(map(ends, jobs))
    assert time.process_time() - started < 4


GAUGE = """(define (domain gauge) (:predicates (p) (done)) (:functions (x) (unset))
  (:durative-action make :duration (= ?duration 2) :effect (at end (p)))
  (:durative-action renew :duration (= ?duration 1) :effect (and (at start (not (p))) (at start (p))))
  (:action use :precondition (p) :effect (done))
  (:action early :precondition (or (> (unset) 0) (p)) :effect (done))
  (:action late :precondition (or (p) (> (unset) 0)) :effect (done))
  (:action maybe :effect (and (done) (when (> (unset) 0) (p))))
  (:action twice :effect (and (done) (assign (x) 1) (assign (x) 1))))"""


@pytest.mark.parametrize(
    ("facts", "plan", "tolerance", "code"),
    [
        ("", "0: (make) [2] | 2.001: (use)", 0.001, None),
        ("", "0: (make) [2] | 2.001: (use)", 0.01, "interference"),
        ("", "0: (make) [2.005] | 3: (use)", 0.01, None),
        ("", "0: (make) [2.0001] | 3: (use)", 0, "duration"),
        ("", "0: (renew) [1] | 0: (renew) [1] | 3: (use)", 0.001, None),
        ("(p)", "(early)", 0.001, "precondition"),
        ("(p)", "(late)", 0.001, None),
        ("(p)", "(maybe)", 0.001, "undefined-value"),
        ("(p)", "(twice)", 0.001, "undefined-value"),
        ("(at 0.5 (p))", "0: (use) | 1: (use)", 0.001, "precondition"),
        ("(at 0.5 (p))", "1: (use) | 2: (use)", 0.001, None),
        ("(at 0.5 (p))", "(use)", 0.001, None),
        ("(at 9 (done))", "0: (make) [2]", 0.001, None),
    ],
)
def test_edge_cases_and_the_tolerance(facts, plan, tolerance, code):
    problem = f"(define (problem a) (:domain gauge) (:init {facts}) (:goal (done)))"
    result = llmp.validate(GAUGE, problem, plan.replace(" | ", "\n"), tolerance=tolerance)
    assert [issue.code for issue in result.issues] == [code] * bool(code)


@pytest.mark.parametrize("tolerance", [-1, float("nan"), float("inf")])
def test_a_tolerance_must_make_sense(tolerance):
    with pytest.raises(llmp.InputError, match="tolerance"):
        llmp.validate(GAUGE, "", "", tolerance=tolerance)
