"""Run one command, and turn whatever happens into one message and the contract's exit code."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NoReturn

from llmp.cli.arguments import build_parser
from llmp.cli.terminal import note, print_json
from llmp.errors import InputError, UnavailableError
from llmp.results import Result, Status, failure, failure_of

EXIT_CODES: Mapping[Status, int] = {
    "solved": 0,
    "valid": 0,
    "done": 0,
    "error": 2,
    "invalid": 3,
    "out_of_scope": 3,
    "unsolvable": 4,
    "gave_up": 5,
    "needs_input": 6,
    "unavailable": 7,
    "failed": 8,
}
_BUG = 1


class _Terminated(KeyboardInterrupt):
    """Unwinds like Ctrl-C, so that planners and the model are stopped on the way out."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    as_json = "--json" in arguments
    if argv is None:
        # Searching fresh modules and syntax trees for garbage takes a tenth of a short command's time.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        return _run(arguments)
    except (InputError, UnavailableError) as error:
        return _fail(failure_of(error), as_json)
    except KeyboardInterrupt as interrupt:
        _fail(failure("interrupted", "Interrupted."), as_json)
        return 128 + (signal.SIGTERM if isinstance(interrupt, _Terminated) else signal.SIGINT)
    except BrokenPipeError:
        # The reader has what it wanted, as with `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("LLMP_DEBUG"):
            raise
        _fail(failure_of(error), as_json)
        return _BUG
    finally:
        signal.signal(signal.SIGTERM, previous)


def _run(arguments: list[str]) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    if "handler" not in options:
        if options.json:
            parser.error("a command is needed")
        parser.print_help(sys.stderr)
        return EXIT_CODES["error"]
    if getattr(options, "strength", None):
        os.environ["LLMP_STRENGTH"] = options.strength
    module, function = options.handler.split(":")
    status: Status = getattr(import_module(f"llmp.cli.{module}"), function)(options)
    sys.stdout.flush()
    return EXIT_CODES[status]


def _fail(result: Result, as_json: bool) -> int:
    if as_json:
        print_json(result.to_dict())
    note(f"llmp: {result.issues[0].message}")
    return EXIT_CODES[result.status]


def _terminate(number: int, frame: object) -> NoReturn:
    raise _Terminated
