"""Check, solve and validate PDDL files. None of this needs a model."""

import re
from collections.abc import Sequence

from llmp import pipeline
from llmp.domain.library import Opened, open_domain
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.toml_lines import FolderError
from llmp.errors import Issue, has_errors
from llmp.pddl.plan_files import replay_file
from llmp.pddl.reader import read_problem
from llmp.pddl.sources import Source, Text, load, name_of
from llmp.pddl.validator import TOLERANCE
from llmp.scheduling import kinds
from llmp.solution import Solution, SolveOptions

_EXAMPLE_SECONDS = 20


def open_problem(domain: Source, problem: Source) -> Solution:
    """A valid solution with a scene and no steps yet, or an invalid one with every fault of both files."""
    return parse_problem(open_domain(domain), *load(problem))


def parse_problem(domain: Opened, text: str, file: str) -> Solution:
    folder, domain_issues = domain
    if folder and (named := re.search(r"^[^;\n]*\(\s*:domain\s+([^\s()]+)", text, re.IGNORECASE | re.MULTILINE)):
        folder = folder.in_variant(named[1].lower())
    parsed, problem_issues = read_problem(text, folder.pddl if folder else None, file)
    issues = domain_issues + problem_issues
    if folder is None or parsed is None or has_errors(issues):
        return Solution(status="invalid", issues=issues)
    return Solution(status="valid", domain=folder.name, scene=Scene(folder, parsed), problem_pddl=text, issues=issues)


def check(domain: Source, problem: Source | None = None) -> Solution:
    """A folder's rules and examples are tried only when it is checked alone."""
    if problem is None:
        from llmp.domain.authoring.checks import check_domain

        issues = open_domain(domain)[1] if isinstance(domain, Text) else check_domain(domain, _try_example)
        return Solution(status="invalid" if has_errors(issues) else "valid", issues=issues)
    try:
        solution = open_problem(domain, problem)
    except FolderError as error:
        return Solution(status="invalid", issues=error.issues)
    if solution.scene:
        solution.issues += _deeper_faults(solution.scene, name_of(problem))
        solution.status = "invalid" if has_errors(solution.issues) else "valid"
    return solution


def solve(domain: Source, problem: Source, options: SolveOptions) -> Solution:
    return solve_text(open_domain(domain), *load(problem), options)


def solve_text(domain: Opened, text: str, file: str, options: SolveOptions) -> Solution:
    posed = parse_problem(domain, text, file)
    return pipeline.solve(posed, options) if posed.scene else posed


def validate(domain: Source, problem: Source, plan: Source, tolerance: float = float(TOLERANCE)) -> Solution:
    solution = open_problem(domain, problem)
    if scene := solution.scene:
        task, back_to_back = (scene.folder.pddl, scene.problem), kinds.kind_of(scene.folder.pddl) is not None
        solution.plan = replay_file(solution, task, plan, tolerance, scene.say_step, back_to_back=back_to_back)
    else:
        replay_file(solution, None, plan, tolerance)
    return solution


def _try_example(scene: Scene, passages: Sequence[Passage]) -> Solution:
    posed = Solution(status="valid", scene=scene, passages=passages)
    return pipeline.solve(posed, SolveOptions(timeout=_EXAMPLE_SECONDS, quality="fast"))


def _deeper_faults(scene: Scene, file: str) -> list[Issue]:
    """What is wrong with a problem that parses."""
    from llmp.domain.building import objections
    from llmp.pddl.analysis.faults import analyse

    raised = [Issue(code="objection", message=text, file=file) for text in objections(scene.folder, scene.problem)]
    faults = analyse(scene.folder.pddl, scene.problem, file)
    if kinds.kind_of(scene.folder.pddl):
        # The model is shared, so most problems leave some of its actions unused.
        faults = [each for each in faults if each.code != "missing-static-fact"]
    return raised + faults
