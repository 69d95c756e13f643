"""The commands and their options. argparse keeps start-up short, which every command pays for."""

import argparse
from typing import NoReturn

from llmp import __version__
from llmp.errors import InputError

_DOMAIN = "a domain's name, a domain folder or a .pddl file"
_TASK = "prose or statements, a text file, or - for standard input"
_MOST_WORKERS = 1000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def build_parser() -> argparse.ArgumentParser:
    """Each command's `handler` names, as `module:function` under llmp.cli, what carries it out."""
    parser = _Parser(prog="llmp", description="Turn a task in prose into a plan that is proven to work.")
    parser.add_argument("--version", action="version", version=f"llmp {__version__}")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(handler=handler)
        added.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON object")
        return added

    plan = command("plan", "prose:plan", "read a task, solve it, validate the plan and explain it")
    _add_task(plan)
    _add_solving(plan)
    _add_exports(plan)

    revise = command("revise", "conversation:revise", "change a saved task, and plan it with the fewest changes")
    _add_saved(revise, "TEXT", "new facts, corrections or rules: prose or statements, a text file, or -")
    ask = command("ask", "conversation:ask", "answer a question about a saved plan, by solving")
    _add_saved(ask, "QUESTION", '"why not: STATEMENT", "what if: STATEMENT", "why: step N", or prose')

    _add_task(command("translate", "prose:translate", "print a task's checked PDDL problem"))

    solve = command("solve", "pddl_files:solve", "solve a PDDL problem and validate the plan")
    solve.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    solve.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file")
    solve.add_argument("--no-explain", action="store_true", help=argparse.SUPPRESS)
    _add_solving(solve)
    _add_report(solve)

    check = command("check", "pddl_files:check", "report every fault in a domain, its folder and problems")
    check.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    check.add_argument("problems", metavar="PROBLEM", nargs="*", help="PDDL problem files, or folders of them")

    compare = command("compare", "pddl_files:compare", "say whether two PDDL problems are the same task")
    compare.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    compare.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file")
    compare.add_argument("reference", metavar="REFERENCE", help="the PDDL problem to compare it with")

    validate = command("validate", "pddl_files:validate", "replay a plan")
    validate.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    validate.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file")
    validate.add_argument("plan", metavar="PLAN", help="a plan file")
    validate.add_argument(
        "--tolerance", type=float, default=0.001, metavar="T", help="for times, as in VAL (default: 0.001)"
    )

    repair = command("repair", "repair:repair", "print a mended PDDL problem, and what changed")
    repair.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    repair.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file, which is left as it is")
    repair.add_argument("--task", metavar="TEXT", help="the words that the problem was written from, or their file")
    repair.add_argument("--accept", action="store_true", help="take changes that touch the goal without asking")
    _add_model(repair)
    _add_solving(repair)

    run = command("run", "running:run", "plan a task, ask for approval, and carry the plan out")
    _add_task(run, "prose or statements, a text file, a .pddl problem, or - for standard input")
    _add_solving(run)
    means = run.add_mutually_exclusive_group(required=True)
    means.add_argument("--tools", metavar="FILE", help="a Python file that defines `tools`, an llmp.Tools")
    means.add_argument("--simulate", action="store_true", help="call no tools, and assume that every step works")
    _add_running(run)

    resume = command("resume", "running:resume", "go on with a run that waits, failed or was interrupted")
    resume.add_argument("run_id", metavar="ID", help="the run, as 'llmp runs' lists it")
    resume.add_argument("--tools", metavar="FILE", help="the tools file (default: the one that the run last used)")
    _add_model(resume)
    _add_running(resume)
    for name, summary in (
        ("done", "this step, whose outcome is unknown, did happen"),
        ("redo", "this step, whose outcome is unknown, did not happen"),
        ("ban", "plan without this step"),
    ):
        resume.add_argument(f"--{name}", type=int, action="append", default=[], metavar="STEP", help=summary)
    resume.add_argument("--goal", action="append", metavar="FACT", help="a fact of the goal that replaces the run's")

    runs = command("runs", "stored_runs:runs", "list the runs, or show one")
    runs.add_argument("run_id", metavar="ID", nargs="?", help="the run to show")
    _add_report(runs)

    batch = command("batch", "batches:batch", "plan many tasks or problems, and write a line of JSON for each")
    batch.add_argument("source", metavar="SOURCE", help="a folder of tasks and PDDL problems, or a JSONL file")
    batch.add_argument("--output", "-o", metavar="FILE", help="keep the results here, and resume from them")
    batch.add_argument("--domain", help=f"{_DOMAIN} (default: each task's own)")
    batch.add_argument("--workers", type=_count, metavar="N", help="processes that search (default: one for each core)")
    batch.add_argument("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")
    batch.add_argument("--no-explain", action="store_true", help=argparse.SUPPRESS)
    _add_model(batch)
    _add_care(batch)
    _add_solving(batch)

    domains = command("domains", "listings:domains", "list the domains, show one's statements, or start a new one")
    domains.usage = "%(prog)s [-h] [--json] [DOMAIN | new NAME --from FILE | new NAME --describe TEXT]"
    domains.add_argument("domain", metavar="DOMAIN", nargs="?", help=_DOMAIN)
    domains.add_argument("name", metavar="new NAME", nargs="?", help="the domain folder to write")
    domains.add_argument("--from", dest="pddl", metavar="FILE", help="the PDDL domain that a new folder is for")
    domains.add_argument(
        "--describe", metavar="TEXT", help="a world in words, or their file, for a strong model to draft"
    )
    domains.add_argument("--yes", "-y", "--accept", action="store_true", help="approve the draft")
    _add_model(domains)

    lessons = command("lessons", "lessons:lessons", "list or delete what llmp learned for a domain")
    lessons.add_argument("domain", metavar="DOMAIN", nargs="?", help=_DOMAIN)
    lessons.add_argument("--forget", action="append", default=[], metavar="ID", help="a lesson to delete")

    mcp = command("mcp", "serving:mcp", "serve llmp to an MCP client on standard input and output")
    mcp.add_argument("folders", metavar="FOLDER", nargs="*", help="a folder whose domains and files the client may use")
    _add_model(mcp)

    serve = command("serve", "page:serve", "open a local page to check, change and run plans")
    serve.add_argument("--port", type=int, default=0, metavar="N", help="the port on 127.0.0.1 (default: a free one)")
    serve.add_argument("--no-open", action="store_true", help="print the address, and start no browser")
    serve.add_argument("--tools", metavar="FILE", help="the tools with which the page may run plans")
    _add_setting(serve)
    _add_model(serve)
    _add_solving(serve)

    command("backends", "backends:backends", "list the planners, what they support and how to install them")
    return parser


def _add_task(parser: argparse.ArgumentParser, summary: str = _TASK) -> None:
    parser.add_argument("task", metavar="TASK", nargs="?", default="", help=summary)
    _add_setting(parser)
    _add_model(parser)
    _add_care(parser)
    parser.add_argument("--answer", action="append", default=[], metavar="TEXT", help="answer the next question")
    parser.add_argument("--no-explain", action="store_true", help="skip the model's retelling")


def _add_setting(parser: argparse.ArgumentParser) -> None:
    files = "a table (CSV or xlsx), a file of statements, or NAME=FILE.ics for someone's calendar; repeatable"
    parser.add_argument("--with", dest="files", action="append", default=[], metavar="FILE", help=files)
    parser.add_argument("--domain", help=f"{_DOMAIN} (default: llmp picks one)")
    parser.add_argument("--date", metavar="YYYY-MM-DD", help="the task's first day")
    parser.add_argument("--zone", metavar="NAME", help="the time zone, such as Europe/Berlin (default: the machine's)")


def _add_saved(parser: argparse.ArgumentParser, name: str, summary: str) -> None:
    parser.add_argument("saved", metavar="FILE", help="a result that --save wrote")
    parser.add_argument("text", metavar=name, nargs="?", default="", help=summary)
    parser.add_argument("--with", dest="files", action="append", default=[], metavar="FILE", help="as for plan")
    parser.add_argument("--domain", help="the result's domain, if its folder has moved")
    parser.add_argument("--answer", action="append", default=[], metavar="TEXT", help="answer the next question")
    parser.add_argument("--no-explain", action="store_true", help=argparse.SUPPRESS)
    for add in (_add_model, _add_care, _add_solving, _add_exports):
        add(parser)


def _add_exports(parser: argparse.ArgumentParser) -> None:
    _add_report(parser)
    parser.add_argument("--csv", metavar="FILE", help="write the steps as CSV")
    parser.add_argument("--ical", metavar="FILE", help="write a timetable as iCalendar")
    parser.add_argument("--save", metavar="FILE", help="keep the result for revise and ask")


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a GGUF file, a Hugging Face name, or a model on a server (or LLMP_MODEL)")
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server (or LLMP_BASE_URL)")
    parser.add_argument("--strength", choices=("strong", "small"), help="how far to trust the model (or LLMP_STRENGTH)")


def _add_care(parser: argparse.ArgumentParser) -> None:
    summary = "extra work on doubtful sentences: none, all, or some of think, vote, search, parts, critic, lessons"
    parser.add_argument("--care", metavar="LIST", help=summary)
    parser.add_argument("--accept", action="store_true", help="take a provisional reading as it stands")


def _add_solving(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", metavar="NAME", help="the planner, or all (default: the best one installed)")
    parser.add_argument("--timeout", type=_seconds, default=60, metavar="SECONDS", help="time to solve (default: 60)")
    quality = parser.add_mutually_exclusive_group()
    for name, summary in (("optimal", "only a plan that is proven best"), ("fast", "the first plan found")):
        quality.add_argument(f"--{name}", dest="quality", action="store_const", const=name, help=summary)
    parser.set_defaults(quality="default")


def _add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help="approve the plan, and every later one")
    parser.add_argument("--forbid", action="append", metavar="ACTION", help="an action that no plan may use")
    parser.add_argument("--parallel", type=int, metavar="N", help="steps that may run at once (default: 1)")
    parser.add_argument("--retries", type=int, metavar="N", help="repeats of a failed step before its ban (default: 2)")
    parser.add_argument("--replans", type=int, metavar="N", help="new plans before the run fails (default: 20)")
    parser.add_argument("--step-model", metavar="NAME", help="workflow domain: a cheaper model for the steps")
    parser.add_argument("--reflect", action="store_true", help="workflow domain: a critic checks the final answer")


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", metavar="FILE", help="write a report as one self-contained page")


def _count(text: str) -> int:
    if text.isdecimal() and 0 < int(text) <= _MOST_WORKERS:
        return int(text)
    raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {_MOST_WORKERS}, not '{text}'")


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not '{text}'")
