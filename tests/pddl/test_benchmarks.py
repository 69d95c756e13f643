"""Other people's files: competition domains with VAL's verdicts, and problems that a model wrote."""

import json
import re

from llmp.files import read_text
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.validator import validate


def test_competition_plans_get_the_verdict_step_and_cost_of_val(data):
    checked = 0
    for folder in sorted((data / "ipc").iterdir()):
        domain, faults = read_domain(read_text(folder / "domain.pddl"))
        problem, issues = read_problem(read_text(folder / "problem.pddl"), domain)
        assert [issue for issue in faults + issues if issue.severity == "error"] == []
        for name, expected in json.loads(read_text(folder / "expected.json"))["plans"].items():
            verdict = validate(domain, problem, read_plan(read_text(folder / name))[0])
            detail = {"cost": verdict.cost} if verdict.valid else {"failing_step": verdict.issues[0].step}
            assert {"valid": verdict.valid, **detail} == expected, folder / name
            checked += 1
    assert checked >= 216


def test_reference_problems_have_no_errors(data):
    files = sorted((data / "llm-p").glob("*/p*.pddl"))
    assert files
    for file in files:
        domain, faults = read_domain(read_text(file.with_name("domain.pddl")))
        issues = faults + read_problem(read_text(file), domain)[1]
        assert [issue for issue in issues if issue.severity == "error"] == [], file


def test_every_unknown_name_in_a_models_problem_is_reported_at_once(data):
    files = sorted((data / "generated").glob("*/no-example-*.pddl"))
    assert files
    for file in files:
        domain, _ = read_domain(read_text(data / "llm-p" / file.parent.name / "domain.pddl"))
        text = re.sub(";.*", "", read_text(file).lower())
        head, _, body = text.partition("(:init")
        unknown = set(re.findall(r"\s-\s+([\w-]+)", head)) - set(domain.types)
        unknown |= set(re.findall(r"\(([\w-]+)", body)) - {
            *domain.predicates,
            *domain.functions,
            "and",
            "not",
            "or",
            "exists",
            "forall",
        }
        said = " ".join(issue.message for issue in read_problem(text, domain)[1])
        assert [name for name in unknown if f"'{name}'" not in said] == [], file
