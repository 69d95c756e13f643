"""The commands on PDDL files. Each imports only what it needs, since that is most of its time on a small task."""

import os
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from llmp.cli import terminal
from llmp.pddl.formulas import counted
from llmp.pddl.writer import write_plan
from llmp.report.text import describe_issues, describe_outcome, describe_quality, describe_size
from llmp.results import Result, Status

if TYPE_CHECKING:
    from llmp.pddl.tally import Tally
    from llmp.solution import SolveOptions


def solve(options: Namespace) -> Status:
    """Prints a plan file, which `validate` and other tools read."""
    from llmp import pddl_files
    from llmp.cli.exports import check_exports, write_report

    check_exports(options)
    result = pddl_files.solve(options.domain, options.problem, solve_options(options))
    write_report(options, result)
    if result.attempts and not options.json:
        from llmp.cli.backends import describe_attempts

        return _report(options, result, describe_attempts(result.attempts))
    if options.json or result.status != "solved":
        return _report(options, result, "\n".join(describe_outcome(result)) or _tally(result))
    for line in describe_issues(result.issues):
        terminal.note(line)
    terminal.show(f"{write_plan(result.plan)}; {describe_quality(result)}")
    return result.status


def check(options: Namespace) -> Status:
    from llmp import pddl_files

    if len(options.problems) > 1 or any(map(os.path.isdir, options.problems)):
        many = pddl_files.check_many(options.domain, options.problems)
        return _report(options, many, "\n".join(_summary(many)))
    result = pddl_files.check(options.domain, *options.problems)
    return _report(options, result, _tally(result))


def compare(options: Namespace) -> Status:
    from llmp import pddl_files

    result = pddl_files.compare(options.domain, options.problem, options.reference)
    return _report(options, result, result.explanation or "")


def validate(options: Namespace) -> Status:
    from llmp.pddl.plan_files import validate_plain

    given = options.domain, options.problem, options.plan, options.tolerance
    is_plain = os.path.isfile(options.domain) and not options.domain.endswith(".toml")  # noqa: PTH113
    result = validate_plain(*given) if is_plain else None
    if result is None:
        from llmp import pddl_files

        result = pddl_files.validate(*given)
    verdict = f"The plan is valid: {describe_size(result)}." if result.ok else "The plan is not valid."
    return _report(options, result, verdict if result.problem_pddl else _tally(result))


def solve_options(options: Namespace) -> "SolveOptions":
    from llmp.solution import SolveOptions

    return SolveOptions(backend=options.backend, timeout=options.timeout, quality=options.quality)


def _report(options: Namespace, result: Result, conclusion: str) -> Status:
    if options.json:
        terminal.print_json(result.to_dict())
    else:
        terminal.show("\n".join([*describe_issues(result.issues), conclusion]))
    return result.status


def _summary(result: "Tally") -> Iterator[str]:
    if result.summary:
        width = max(len(kind.code) for kind in result.summary)
        yield f"\n{'Kind':<{width}}  Severity  Faults  Files"
        yield from (f"{k.code:<{width}}  {k.severity:<8}  {k.faults:>6}  {k.files:>5}" for k in result.summary)
    faulty = sum(status == "invalid" for status in result.files.values())
    yield f"{counted(len(result.files), 'file')}, {faulty} with errors. {_tally(result)}"


def _tally(result: Result) -> str:
    errors = sum(issue.severity == "error" for issue in result.issues)
    warnings = len(result.issues) - errors
    return f"{counted(errors, 'error')}, {counted(warnings, 'warning')}." if result.issues else "No faults found."
