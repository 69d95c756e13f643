import subprocess
import sys

import pytest

import llmp
from llmp.pddl.plan_files import validate_plain

DOMAIN = """(define (domain oven) (:predicates (baked ?x)) (:action bake :parameters (?x) :effect (baked ?x))
  (:durative-action roast :parameters (?x) :duration (= ?duration 1.5) :effect (at end (baked ?x))))"""
PROBLEM = "(define (problem p) (:domain oven) (:objects pie) (:init) (:goal (baked pie)))"


def saved(folder, plan, problem=PROBLEM):
    for name, text in (("d.pddl", DOMAIN), ("(p).pddl", problem), ("plan", plan)):
        (folder / name).write_text(text)
    return [str(folder / name) for name in ("d.pddl", "(p).pddl", "plan")]


def test_texts_and_paths_mix_and_a_file_wins_over_a_text(tmp_path, monkeypatch):
    domain, _, plan = saved(tmp_path, "(bake pie)")
    monkeypatch.chdir(tmp_path)
    assert llmp.validate(DOMAIN, "(p).pddl", plan).ok
    assert llmp.validate(domain, "\ufeff" + PROBLEM.replace(" (:", "\r\n(:"), "(bake pie)").ok
    assert [each.file for each in llmp.check(DOMAIN, PROBLEM.replace("baked", "burnt")).issues] == ["problem"]
    with pytest.raises(llmp.InputError, match="no such file"):
        llmp.check(DOMAIN, "absent.pddl")


@pytest.mark.parametrize("plan", ["(bake pie)", "1: (roast pie) [1.5]", "(bake tart)", "(bake", ""])
@pytest.mark.parametrize("problem", [PROBLEM, PROBLEM[:-1]])
def test_the_quick_way_to_validate_gives_the_same_result(tmp_path, plan, problem):
    files = saved(tmp_path, plan, problem)
    assert validate_plain(*files, 0.001).to_dict() == llmp.validate(*files).to_dict()


def test_the_validate_command_loads_no_planner_or_reader_of_prose(tmp_path):
    code = "import sys; from llmp.cli.main import main; assert main() == 0; print(*sys.modules)"
    command = [sys.executable, "-c", code, "validate", *saved(tmp_path, "(bake pie)")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"llmp.solving", "llmp.domain", "llmp.llm", "llmp.execution"} & set(loaded)
