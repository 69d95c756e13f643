import pytest

from llmp.errors import InputError, UnavailableError
from llmp.pddl.validator import validate
from llmp.solving import interop
from llmp.solving.solver import solve
from tests.solving.tasks import errand, switches


def test_problems_and_plans_go_there_and_back():
    from unified_planning.engines import SequentialPlanValidator

    domain, problem = errand()
    steps = solve(domain, problem, quality="fast").steps
    theirs = interop.to_unified_planning(domain, problem)
    plan = interop.plan_to_unified_planning(steps, theirs)
    assert SequentialPlanValidator().validate(theirs, plan).status.name == "VALID"
    assert interop.plan_from_unified_planning(plan) == steps
    assert validate(*interop.from_unified_planning(theirs), steps).valid


def test_a_problem_built_in_python_is_solved_under_its_own_names():
    from unified_planning import model, shortcuts

    lamp = shortcuts.UserType("Lamp")
    lit = model.Fluent("lit", lamp=lamp)
    light = model.InstantaneousAction("Light Up", lamp=lamp)
    light.add_effect(lit(light.lamp), True)
    theirs = model.Problem("lamps")
    theirs.add_fluent(lit, default_initial_value=False)
    theirs.add_action(light)
    theirs.add_goal(lit(theirs.add_object("Desk Lamp", lamp)))
    steps = solve(*interop.from_unified_planning(theirs), quality="fast").steps
    plan = interop.plan_to_unified_planning(steps, theirs)
    assert [str(action) for action in plan.actions] == ["Light Up(Desk Lamp)"]
    assert interop.plan_from_unified_planning(plan, theirs) == steps


def test_an_engine_runs_by_name_in_a_folder_of_its_own(tmp_path, monkeypatch):
    pytest.importorskip("up_pyperplan")
    monkeypatch.chdir(tmp_path)
    outcome = solve(*switches(4), backend="pyperplan-opt")
    assert (outcome.status, len(outcome.steps), outcome.backend) == ("solved", 2, "pyperplan-opt")
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean fast-downward"):
        solve(*errand(), backend="fastdownward")


def test_a_missing_engine_says_what_to_install():
    with pytest.raises(UnavailableError, match="pip install up-fmap"):
        solve(*errand(), backend="fmap")
