"""`backends`."""

from argparse import Namespace

from llmp.cli import terminal
from llmp.results import Status
from llmp.scheduling.kinds import BACKENDS
from llmp.solving import catalogue, trial


def backends(options: Namespace) -> Status:
    entries = (*BACKENDS, *catalogue.ENTRIES)
    faults = trial.faults(entries)
    if options.json:
        described = [
            {name: getattr(entry, name) for name in ("name", "installed", "supports", "install", "summary")}
            | {"runs": entry.installed and entry.name not in faults, "fault": faults.get(entry.name)}
            for entry in entries
        ]
        terminal.print_json({"status": "done", "backends": described})
        return "done"
    for entry in entries:
        state = f"installed, but does not run: {faults[entry.name]}" if entry.name in faults else "installed, and runs"
        terminal.show(f"{entry.name}: {state if entry.installed else f'not installed; {entry.install}'}")
        terminal.show(f"  {entry.summary}\n  Supports: {', '.join(['typed STRIPS', *entry.supports])}")
    terminal.show("Any other installed unified-planning engine can be named with --backend.")
    return "done"
