"""`lessons`."""

from argparse import Namespace
from dataclasses import asdict

from llmp.cli import terminal
from llmp.domain.library import open_domain
from llmp.errors import InputError
from llmp.reading.lessons import all_lessons, forget
from llmp.results import Status


def lessons(options: Namespace) -> Status:
    if stray := next((each for each in options.forget if not (each.isascii() and each.isdecimal())), None):
        raise InputError(f'--forget takes the number of a lesson, not "{stray}".')
    forget([int(each) for each in options.forget])
    folder = open_domain(options.domain)[0] if options.domain else None
    kept = all_lessons(folder.name if folder else options.domain)
    if options.json:
        terminal.print_json({"status": "done", "lessons": [asdict(each) for each in kept]})
        return "done"
    for each in kept:
        lines = [f"# {each.sentence}", *each.statements]
        terminal.show("\n  ".join([f"{each.id}. {each.domain}, corrected by the {each.source}", *lines]))
    if not kept:
        terminal.note("There are no lessons. llmp keeps them when it reads with --care lessons.")
    return "done"
