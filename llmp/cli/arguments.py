"""The commands and their options. argparse keeps start-up short, which every command pays for."""

import argparse
from typing import NoReturn

from llmp import __version__
from llmp.errors import InputError

_DOMAIN = "a domain's name, a domain folder or a .pddl file"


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
    plan.add_argument("--csv", metavar="FILE", help="write the steps as CSV")
    plan.add_argument("--ical", metavar="FILE", help="write a timetable as iCalendar")
    plan.add_argument("--date", metavar="YYYY-MM-DD", help="the timetable's first day, for --ical")

    _add_task(command("translate", "prose:translate", "print a task's checked PDDL problem"))

    solve = command("solve", "pddl_files:solve", "solve a PDDL problem and validate the plan")
    solve.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    solve.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file")
    solve.add_argument("--no-explain", action="store_true", help=argparse.SUPPRESS)
    _add_solving(solve)

    check = command("check", "pddl_files:check", "report every fault in a domain and a problem")
    check.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    check.add_argument("problem", metavar="PROBLEM", nargs="?", help="a PDDL problem file")

    validate = command("validate", "pddl_files:validate", "replay a plan")
    validate.add_argument("domain", metavar="DOMAIN", help=_DOMAIN)
    validate.add_argument("problem", metavar="PROBLEM", help="a PDDL problem file")
    validate.add_argument("plan", metavar="PLAN", help="a plan file")

    domains = command("domains", "listings:domains", "list the domains, or show the statements that one takes")
    domains.add_argument("domain", metavar="DOMAIN", nargs="?", help=_DOMAIN)

    command("backends", "listings:backends", "list the planners, what they support and how to install them")
    return parser


def _add_task(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="prose or statements, a text file, or - for standard input")
    parser.add_argument("--domain", help=f"{_DOMAIN} (default: llmp picks one)")
    parser.add_argument("--model", help="a GGUF file, a Hugging Face name, or a model on a server (or LLMP_MODEL)")
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server (or LLMP_BASE_URL)")
    parser.add_argument("--no-explain", action="store_true", help="skip the model's retelling")


def _add_solving(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", metavar="NAME", help="the planner (default: the best installed for the problem)")
    parser.add_argument("--timeout", type=_seconds, default=60, metavar="SECONDS", help="time to solve (default: 60)")
    quality = parser.add_mutually_exclusive_group()
    for name, summary in (("optimal", "only a plan that is proven best"), ("fast", "the first plan found")):
        quality.add_argument(f"--{name}", dest="quality", action="store_const", const=name, help=summary)
    parser.set_defaults(quality="default")


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not '{text}'")
