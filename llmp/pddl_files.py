"""Check, solve, validate and compare PDDL files. None of this needs a model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from llmp import pipeline
from llmp.domain.library import Opened, open_domain, pddl_source
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.toml_lines import FolderError
from llmp.errors import InputError, Issue, has_errors
from llmp.pddl.plan_files import replay_file
from llmp.pddl.reader import read_problem
from llmp.pddl.sources import Source, Text, expand, is_domain, load, name_of
from llmp.pddl.validator import TOLERANCE
from llmp.results import Result
from llmp.scheduling import kinds
from llmp.solution import Solution, SolveOptions

if TYPE_CHECKING:
    from llmp.pddl.comparison.differences import Comparison
    from llmp.pddl.tally import Tally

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
    try:
        opened = open_domain(domain)
    except FolderError as error:
        if problem is not None:
            return Solution(status="invalid", issues=error.issues)
        opened = None, []
    if problem is None:
        from llmp.domain.authoring.checks import check_domain

        issues = opened[1] if isinstance(domain, Text) else check_domain(domain, _try_example)
        solution = Solution(status="valid", issues=issues)
    else:
        solution = _check_problem(opened, problem)
    solution.issues += _domain_slips(domain, opened, solution.scene)
    solution.status = "invalid" if has_errors(solution.issues) else "valid"
    return solution


def check_many(domain: Source, others: Sequence[Source]) -> "Tally":
    """Each problem is checked against the last domain before it. A folder stands for its PDDL files, domains first."""
    from llmp.pddl.tally import tally

    found: dict[str, list[Issue]] = {name_of(domain): check(domain).issues}
    opened = _for_problems(domain)
    for source in expand(others, but=pddl_source(domain) if opened[0] else domain):
        try:
            text = load(source)
            if is_domain(text.content):
                opened, found[text.name] = _for_problems(text), check(text).issues
            else:
                found[text.name] = _check_problem(opened, text).issues[len(opened[1]) :]
        except InputError as error:
            found[name_of(source)] = [Issue(code="bad-input", message=str(error))]
    return tally(found)


def compare(domain: Source, problem: Source, reference: Source) -> Result:
    from llmp.pddl.comparison.report import report

    opened = open_domain(domain)
    ours, theirs = (parse_problem(opened, *load(each)) for each in (problem, reference))
    if ours.scene is None or theirs.scene is None:
        issues = list(dict.fromkeys(ours.issues + theirs.issues))
        return Result(
            status="invalid", issues=issues, explanation="They cannot be compared until the errors are mended."
        )
    problems = ours.scene.problem, theirs.scene.problem
    result = report(compare_scenes(ours.scene, theirs.scene), problems, (name_of(problem), name_of(reference)))
    return replace(result, domain=ours.domain)


def compare_scenes(ours: Scene, theirs: Scene, seconds: float = 30, *, explain: bool = True) -> "Comparison":
    from llmp.domain.building import with_whole_goal
    from llmp.pddl.comparison import differences

    problems = (with_whole_goal(theirs.folder, each.problem) for each in (ours, theirs))
    return differences.compare(theirs.folder.pddl, *problems, seconds=seconds, explain=explain)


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


def _for_problems(domain: Source) -> Opened:
    try:
        return open_domain(domain)
    except FolderError:
        return None, []


def _check_problem(domain: Opened, problem: Source) -> Solution:
    solution = parse_problem(domain, *load(problem))
    if solution.scene:
        solution.issues += _deeper_faults(solution.scene, name_of(problem))
    return solution


def _domain_slips(domain: Source, opened: Opened, scene: Scene | None) -> list[Issue]:
    from llmp.pddl.analysis.domain_faults import domain_faults

    folder, issues = opened
    # llmp's own models serve many folders, and hold facts that only its solvers read.
    if folder is None or has_errors(issues) or folder.pddl.is_own_model:
        return []
    return domain_faults(folder.pddl, scene.problem if scene else None, name_of(pddl_source(domain)))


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
