"""Check, solve and validate PDDL files. None of this needs a model."""

import time
from pathlib import Path

from llmp.domain.library import Opened, open_domain
from llmp.domain.places import FolderError
from llmp.domain.scene import Scene
from llmp.errors import Issue, has_errors
from llmp.files import read_text
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_problem
from llmp.pddl.validator import validate as replay
from llmp.pipeline.solution import Solution, SolveOptions, as_float, solve_into
from llmp.solving.scheduling.shop import DOMAIN_NAME


def open_problem(domain: str | Path, problem: str | Path) -> Solution:
    """A valid solution with a scene and no steps yet, or an invalid one with every fault of both files."""
    return parse_problem(open_domain(domain), read_text(problem), str(problem))


def parse_problem(domain: Opened, text: str, file: str) -> Solution:
    folder, domain_issues = domain
    parsed, problem_issues = read_problem(text, folder.pddl if folder else None, file)
    issues = domain_issues + problem_issues
    if folder is None or parsed is None or has_errors(issues):
        return Solution(status="invalid", issues=issues)
    return Solution(status="valid", domain=folder.name, scene=Scene(folder, parsed), problem_pddl=text, issues=issues)


def check(domain: str | Path, problem: str | Path | None = None) -> Solution:
    """A folder's rules and examples are tried only when it is checked alone."""
    if problem is None:
        from llmp.pipeline.authoring.checks import check_domain

        issues = check_domain(domain)
        return Solution(status="invalid" if has_errors(issues) else "valid", issues=issues)
    try:
        solution = open_problem(domain, problem)
    except FolderError as error:
        return Solution(status="invalid", issues=error.issues)
    if solution.scene:
        solution.issues += _deeper_faults(solution.scene, str(problem))
        solution.status = "invalid" if has_errors(solution.issues) else "valid"
    return solution


def solve(domain: str | Path, problem: str | Path, options: SolveOptions) -> Solution:
    return solve_text(open_domain(domain), read_text(problem), str(problem), options)


def solve_text(domain: Opened, text: str, file: str, options: SolveOptions) -> Solution:
    start = time.perf_counter()
    solution = parse_problem(domain, text, file)
    if solution.scene:
        solve_into(solution, options)
        seconds = round(time.perf_counter() - start, 3)
        solution.usage = {"solve": {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0, "seconds": seconds}}
    return solution


def validate(domain: str | Path, problem: str | Path, plan: str | Path) -> Solution:
    solution = open_problem(domain, problem)
    steps, plan_issues = read_plan(read_text(plan), str(plan))
    solution.issues += plan_issues
    if (scene := solution.scene) and not has_errors(plan_issues):
        pddl = scene.folder.pddl
        verdict = replay(pddl, scene.problem, steps, str(plan), back_to_back=pddl.name == DOMAIN_NAME)
        solution.issues += verdict.issues
        if verdict.valid:
            solution.plan = tuple(steps)
            solution.steps = [scene.say_step(step) for step in steps]
            solution.cost, solution.makespan = as_float(verdict.cost), as_float(verdict.makespan)
    solution.status = "invalid" if has_errors(solution.issues) else "valid"
    return solution


def _deeper_faults(scene: Scene, file: str) -> list[Issue]:
    """What is wrong with a problem that parses."""
    from llmp.domain.building import objections
    from llmp.pddl.analysis.faults import analyse

    raised = [Issue(code="objection", message=text, file=file) for text in objections(scene.folder, scene.problem)]
    faults = analyse(scene.folder.pddl, scene.problem, file)
    if scene.folder.pddl.name == DOMAIN_NAME:
        # The model is shared, so most problems leave some of its actions unused.
        faults = [each for each in faults if each.code != "missing-static-fact"]
    return raised + faults
