"""The four scheduling domains, from statements and with no model."""

import shutil
from pathlib import Path

import pytest

import llmp
from benchmarks.everyday import SCHEDULING_WORLDS
from benchmarks.scheduling import OPTIMA, jobshop_statements, project_statements
from benchmarks.task_sets import SETS
from llmp.errors import UnavailableError
from llmp.pddl.writer import write_plan
from tests.scripted import ScriptedModel

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    task for name in (*SCHEDULING_WORLDS, "visits") for task in sorted(ROOT.glob(f"problems/{name}/*.statements"))
]
MEETING = "the meeting lasts an hour; the meeting can be 9-5; "
TRIP = "I start from x; I start at 9am; every visit takes 30 min; "
TWO_JOBS = "a goes on saw for 10 min; a goes on drill for 20 min; b goes on drill for 5 min; "


def plan(domain, text, **options):
    return llmp.plan(text.replace("; ", "\n"), domain, model=ScriptedModel(), **options)


@pytest.mark.parametrize("task", EXAMPLES, ids=lambda task: task.stem)
def test_an_example_gives_its_reference_problem_whose_plan_validates(task, tmp_path):
    domain, problem = task.parent.name, task.with_suffix(".pddl")
    result = plan(domain, task.read_text(encoding="utf-8"))
    assert (result.status, result.optimal, result.backend) == ("solved", True, "cpsat")
    assert result.problem_pddl == problem.read_text(encoding="utf-8")
    assert llmp.check(domain, problem).issues == []
    (tmp_path / "plan").write_text(write_plan(result.plan))
    assert llmp.validate(domain, problem, tmp_path / "plan").cost == llmp.solve(domain, problem).cost == result.cost


@pytest.mark.parametrize("name", ["everyday", "natural-plan/calendar", "natural-plan/visits"])
def test_the_forms_can_say_the_benchmarks(data, name):
    tasks = [task for task in SETS[f"{name}-statements"](data) if task.domain in (*SCHEDULING_WORLDS, "visits")]
    tasks = tasks[:18] if name == "everyday" else tasks[::10]
    assert {task.judge(plan(task.domain, task.text)) for task in tasks} == {"right"}


@pytest.mark.parametrize("name", ["ft06", "la03"])
def test_job_shops_reach_their_known_optima(data, name):
    result = plan("jobshop", jobshop_statements((data / f"jobshop/{name}.txt").read_text()), quality="optimal")
    assert (result.makespan, result.optimal) == (OPTIMA[name], True)


def test_a_schedule_that_is_not_proven_comes_with_its_bound():
    result = plan("project", project_statements(60), quality="fast")
    assert (len(result.steps), result.optimal) == (60, False)
    assert [issue.code for issue in result.issues] == ["bound"]


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("I am busy 9-10; me is busy for 20 min from 10:30", "10:50-11:50: meeting (me)"),
        ("Kim is only free 9-9:30, after 2", "14:00-15:00: meeting (Kim)"),
        ("Kim is busy 9-10; leave a gap of 10 min", "10:10-11:10: meeting (Kim)"),
        ("ops consists of Al, Bo; ops is busy until 11; Bo need not attend", "11:00-12:00: meeting (Al)"),
        ("Al is busy 9-10; Bo need not attend; everyone but Al is busy 10-12", "10:00-11:00: meeting (Al)"),
        ("the meeting is for Al, Bo; everyone but Al is busy 9-12", "12:00-13:00: meeting (Al, Bo)"),
        ("take the latest slot; the meeting starts by 3", "15:00-16:00: meeting"),
        ("the meeting can be afternoon; the meeting starts no earlier than 1", "13:00-14:00: meeting"),
        ("the meeting can be Friday, Monday; Al would rather not meet Friday", "Monday 09:00-10:00: meeting (Al)"),
        ("correction: the meeting can be 2-4", "14:00-15:00: meeting"),
        ("the meeting can be Monday, 3-5; correction: the meeting can be Friday", "Friday 15:00-16:00: meeting"),
        ("Al would rather meet after 2", "14:00-15:00: meeting (Al)"),
        ("Al is busy 9-12; Al is busy 1-2; correction: Al is busy 9-12:30", "14:00-15:00: meeting (Al)"),
        ("Al is busy 9-12; correction: Al is busy 9-10", "10:00-11:00: meeting (Al)"),
    ],
)
def test_what_people_ask_of_a_meeting(text, slot):
    assert [step.text for step in plan("meeting", MEETING + text).steps] == [slot]


def test_office_hours_are_assumed_only_where_nothing_is_said():
    result = plan("meeting", "the meeting lasts an hour; the meeting can be tomorrow")
    assert (result.steps[0].start, result.makespan) == (540, 60)
    assert "The day starts at 09:00." in result.assumptions
    assert plan("meeting", "the meeting lasts an hour; Al is only free 7pm-9pm").steps[0].start == 19 * 60


@pytest.mark.parametrize(
    ("text", "start"), [("9-12, 1-5; Al is busy morning", 780), ("11pm-2am; Al is busy 11pm-12am, 12am-1am", 1500)]
)
def test_a_meetings_hours_may_have_a_break_or_pass_midnight(text, start):
    assert plan("meeting", f"the meeting lasts an hour; the meeting can be {text}").steps[0].start == start


def test_a_wish_gives_way_only_when_it_must():
    result = plan("meeting", MEETING + "Al is busy 12-5; Al would rather not meet before 10; Bo would rather meet 2-4")
    assert (result.status, result.steps[0].start) == ("solved", 600)
    unmet = [each for each in result.assumptions if "cannot be met" in each]
    assert unmet == ['"Bo would rather meet 2-4" is only a wish, and cannot be met.']


@pytest.mark.parametrize(
    ("domain", "text", "makespan"),
    [
        ("jobshop", TWO_JOBS, 30),
        ("jobshop", TWO_JOBS + "there are 2 of a", 50),
        ("jobshop", TWO_JOBS + "c is the same as a; there are 2 of drill; there are 2 of saw", 30),
        ("jobshop", TWO_JOBS + "a finishes before b starts", 35),
        ("jobshop", TWO_JOBS + "a goes back on saw for 3 min", 33),
        ("jobshop", TWO_JOBS + "correction: a goes on saw for 2 min", 25),
        ("jobshop", TWO_JOBS + "work starts at 10pm; drill is down 10pm-1am; everything is due by 2am", 205),
        ("jobshop", "every job visits x, y in order; a takes 1, 2 in turn; durations are in hours", 180),
        ("jobshop", "the jobs are a, b; every job goes on x for 20 s; every job goes on y for 50 s", 2),
        ("project", "a, b, c take 10 min; at most 2 tasks can run at once", 20),
        ("project", "a, b, c take 10 min; a, b cannot overlap; c comes after all the others", 30),
        ("project", "a, b, c take 10 min; every task needs either Al, Bo; a, b need Al", 20),
        ("project", "a, b take 9 min; b needs Al; a needs Cy; correction: a needs Al, Bo; b needs Cy", 18),
        ("project", "a takes 2 hours; work starts on Monday; work starts at 9; a is due by noon", 120),
        ("project", "a, b take 10 min; b starts at least 1 hour after a", 80),
        ("project", "a takes 10 min; b takes 0 min; c takes 5 min; in order: a, b, c; b needs Al", 15),
        ("project", "a, b take 5 hours; a, b need Al; working hours are 9-5", 29 * 60),
        ("project", "a takes 2 days; working hours are weekdays; work starts on Friday; a is due by Tuesday", 7200),
        ("visits", TRIP + "Al is at y; x to y takes 10 min; I am booked with Al at 11; I end at x", 160),
        ("visits", TRIP + "Al is at y; y is open from 10; every trip takes 10 min", 90),
        ("visits", TRIP + "Al is at x during from 10; Bo is at x; I see Al before Bo", 120),
    ],
)
def test_what_people_ask_of_a_schedule(domain, text, makespan):
    result = plan(domain, text)
    assert (result.status, result.makespan, result.optimal) == ("solved", makespan, True)


def test_steps_hold_the_users_names_and_minutes_from_midnight():
    result = plan("visits", TRIP + "Zoë is at 厨房 during 10-11; Bo is at x during 8-9am; x to 厨房 takes 5")
    steps = [(step.action, step.args, step.start, step.end) for step in result.steps]
    assert steps == [("travel", ("x", "厨房"), 540, 545), ("do", ("Zoë", "厨房"), 600, 630)]
    assert result.timetable.remarks()[-1] == "Left out: Bo."


@pytest.mark.parametrize(
    ("domain", "text", "words"),
    [
        ("meeting", "Al is busy 9-10", "How long is the meeting?"),
        ("meeting", MEETING + "the meeting lasts 20 min", "20 min or 1 h"),
        ("meeting", MEETING + "Al is busy Monday", "On which days"),
        ("meeting", MEETING + "Al is busy 9-3; Al is only free 1-2", "busy or free from 13:00 to 14:00"),
        ("jobshop", TWO_JOBS + "a goes on saw for 15 min", "How long does a take on saw"),
        ("jobshop", TWO_JOBS + "a goes on saw for 10 min", "once or twice"),
        ("jobshop", TWO_JOBS + "the jobs are a, b, c", "Which machines are needed for c"),
        ("jobshop", TWO_JOBS + "everything is due by 5pm", "At what time does the work start"),
        ("jobshop", TWO_JOBS + "work starts at 7", "07:00 or 19:00"),
        ("jobshop", "a visits x, y in order; a takes 5 min in turn", "How long does a take on y"),
        ("project", "a takes 5 min; a comes after b", "How long does b take"),
        ("project", "a, b, c take 5 min; in order: a, b, a, c", "circle: a, b."),
        ("project", "a takes 5 min; work starts at 9; Al is busy 9-10", "Which tasks need Al"),
        ("project", "a takes 5 min; a needs 2 of oven", "How many of oven"),
        ("visits", TRIP + "Al is at y; Bo is at z; x to y, z takes 5 min", "the trip to z from y"),
        ("visits", TRIP + "I want to see Al", "Where is Al"),
        ("visits", TRIP + "Al is at x; Al is closed Monday", "On which day"),
    ],
)
def test_what_is_missing_or_contradictory_is_a_question(domain, text, words):
    result = plan(domain, text)
    assert (result.status, result.steps) == ("needs_input", [])
    assert words in " ".join(result.questions)


def test_a_conflict_names_only_the_sentences_that_matter_and_the_earliest_finish():
    needed = ["a, b, c take 20 min", "there are 2 of oven", "a, b, c need oven", "everything is due within 30 min"]
    result = plan("project", "; ".join(["d takes 5 min", *needed, "d needs Al"]))
    assert result.status == "unsolvable"
    assert [issue.message for issue in result.issues] == [
        "These cannot all hold: " + " ".join(f'"{each}"' for each in needed),
        'Without "everything is due within 30 min", the earliest possible finish is 40 min after the start.',
    ]


def test_a_conflict_leaves_out_other_work_within_the_same_hours():
    needed = ["working hours are 9-5", "a takes 2 hours", "a is due by 10"]
    result = plan("project", "; ".join(["b takes 5 min", *needed, "c takes 5 min", "d takes 1 hour"]))
    assert result.issues[0].message == "These cannot all hold: " + " ".join(f'"{each}"' for each in needed)
    assert "at 11:00" in result.issues[1].message


def test_the_earliest_finish_for_one_jobs_deadline_is_that_jobs():
    result = plan("jobshop", TWO_JOBS + "work starts at 9; c goes on saw for 2 hours; a is due by 9:20")
    assert result.issues[1].message.endswith("finish is at 09:30, 30 min after the start.")
    assert '"c goes' not in result.issues[0].message


def test_cpsat_proves_nothing_about_a_changed_model_or_problem(tmp_path):
    problem = ROOT / "problems/project/moving-day.pddl"
    shutil.copy(ROOT / "domains/scheduling/domain.pddl", domain := tmp_path / "domain.pddl")
    assert llmp.solve(domain, problem).optimal
    (tmp_path / "other.pddl").write_text(problem.read_text().replace("(done loading)", "(not (done loading))"))
    with pytest.raises(UnavailableError, match="goals other than"):
        llmp.solve(domain, tmp_path / "other.pddl")
    domain.write_text(domain.read_text().replace("(over all (open ?a))", ""))
    with pytest.raises(UnavailableError, match="unchanged"):
        llmp.solve(domain, problem)


def test_a_domains_own_type_called_time_still_holds_objects(tmp_path):
    (domain := tmp_path / "domain.pddl").write_text(
        "(define (domain d) (:requirements :typing) (:types time) (:predicates (past ?t - time))"
        " (:action pass :parameters (?t - time) :effect (past ?t)))"
    )
    assert [step.args for step in plan(domain, "goal: past(teatime)").steps] == [("teatime",)]


def test_a_temporal_engine_takes_the_same_problem():
    pytest.importorskip("up_tamer")
    text = TWO_JOBS + "work starts at 9am; drill is down 9-9:15; everything is due by 9:41"
    result = plan("jobshop", text, backend="tamer")
    assert (result.status, result.backend, result.optimal) == ("solved", "tamer", False)
    assert sorted(step.args for step in result.steps) == [("a", "drill"), ("a", "saw"), ("b", "drill")]
    # The best is 40 minutes, and strict PDDL puts a small gap between events.
    assert 40 < result.makespan < 41


def test_one_task_alone_cannot_be_kept_apart():
    two = "a takes 5 min; b takes 7 min; a cannot overlap"
    assert plan("project", two).questions == ["What must a not overlap with?"]
    assert plan("project", f"{two}; b cannot overlap").makespan == 12


@pytest.mark.parametrize(("mark", "day"), [(",", "Monday"), (";", "Tuesday")])
def test_hours_do_not_reach_back_over_a_semicolon(mark, day):
    task = f"the meeting lasts an hour\nthe meeting can be Monday or Tuesday\nAl is busy Monday{mark}Tuesday 9-10"
    assert day[:3] in plan("meeting", task).steps[0].text
