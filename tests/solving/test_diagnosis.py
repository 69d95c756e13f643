import time

from llmp.solving.diagnosis import why_unsolvable
from tests.solving.tasks import ERRANDS, START, errand, switches, task


def only_reason(domain, problem):
    (reason,) = why_unsolvable(domain, problem, seconds=60)
    return reason


def test_a_room_with_no_way_in():
    reason = only_reason(*errand(START.replace("(door hall study)", "")))
    assert (reason.kind, reason.facts, reason.actions) == ("missing", (("door", "?room", "study"),), ("walk",))
    assert reason.message() == (
        "the goal (lies mug study) cannot be met: "
        "walk needs (door ?room study), but nothing of the kind holds at the start"
    )


def test_a_room_with_no_way_out():
    start = START.replace("(here hall)", "(here kitchen)").replace("(door kitchen hall)", "")
    assert only_reason(*errand(start)).facts == (("door", "kitchen", "?room"),)


def test_an_optional_way_that_the_problem_never_uses_is_not_blamed():
    flying = "(:action fly :parameters (?a ?b - room) :precondition (and (here ?a) (wings)) :effect (here ?b))"
    domain = ERRANDS.replace("(held ?i - item)", "(held ?i - item) (wings)").replace(
        "(:action take", flying + "(:action take"
    )
    start = START.replace("(door hall study)", "")
    reason = only_reason(*task(domain, "kitchen hall study - room mug pen - item", start, "(lies mug study)"))
    assert reason.facts == (("door", "?room", "study"),)


def test_a_trap_that_only_search_reveals():
    reason = only_reason(*errand(START.replace("(door kitchen hall)", ""), "(lies pen hall) (lies mug study)"))
    assert reason.message() == (
        "the goal (lies mug study) cannot be met: it would work if (door kitchen hall) held at the start"
    )


def test_a_thing_that_is_nowhere():
    reason = only_reason(*errand(START.replace("(lies mug kitchen)", "")))
    assert reason.facts == (("held", "mug"), ("lies", "mug", "?room"))


def test_a_fact_that_blocks_for_ever():
    reason = only_reason(*errand(START + " (locked study)"))
    assert (reason.kind, reason.facts, reason.actions) == ("blocked", (("locked", "study"),), ("walk",))


def test_two_faults_behind_one_goal():
    reasons = why_unsolvable(*errand(START.replace("(free)", "") + " (locked study)"), seconds=60)
    assert {fact[0] for reason in reasons for fact in reason.facts} == {"free", "held", "locked"}


def test_goals_that_compete_are_narrowed_down():
    domain = """(define (domain shop) (:predicates (coin ?c) (owned ?x) (gift ?x))
      (:action buy :parameters (?x ?c) :precondition (coin ?c) :effect (and (not (coin ?c)) (owned ?x)))
      (:action accept :parameters (?x) :precondition (gift ?x) :effect (owned ?x)))"""
    reason = only_reason(*task(domain, "hat pin cap c", "(coin c) (gift pin)", "(owned hat) (owned pin) (owned cap)"))
    assert reason.message() == "the goals (owned hat) and (owned cap) cannot all be met"


def test_the_message_takes_a_domains_wording():
    wording = {"lies": "the {} is in the {}", "door": "a door leads from the {} to the {}"}
    reason = only_reason(*errand(START.replace("(door hall study)", "")))
    assert reason.message(lambda fact: wording[fact[0]].format(*fact[1:])).startswith(
        'the goal "the mug is in the study" cannot be met: walk needs "a door leads from some room to the study", but'
    )


def test_it_keeps_to_its_time():
    domain, problem = switches(41)
    started = time.monotonic()
    (reason,) = why_unsolvable(domain, problem, seconds=0.5)
    assert time.monotonic() - started < 5
    assert len(reason.goals) == 41
