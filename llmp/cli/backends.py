"""`backends`, and the tables that compare them."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

from llmp.cli import terminal
from llmp.results import Attempt, Status
from llmp.scheduling.kinds import BACKENDS
from llmp.solving import catalogue


def backends(options: Namespace) -> Status:
    from llmp.solving import trial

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


def describe_attempts(attempts: Sequence[Attempt]) -> str:
    rows: list[tuple[str, ...]] = [("backend", "outcome", "cost", "makespan", "proof", "seconds")]
    for each in attempts:
        proof = "best" if each.optimal else "no plan" if each.status == "unsolvable" else "-"
        cost, makespan, seconds = ("-" if n is None else f"{n:.12g}" for n in (each.cost, each.makespan, each.seconds))
        rows.append((each.backend, each.status, cost, makespan, proof, seconds))
    if all(each.makespan is None for each in attempts):
        rows = [(*row[:3], *row[4:]) for row in rows]
    reasons = [f"{each.backend}: {each.message.removeprefix(each.backend + ': ')}" for each in attempts if each.message]
    return "\n".join([_table(rows), *reasons])


def describe_coverage(coverage: Mapping[str, Mapping[str, float]]) -> str:
    rows: list[tuple[str, ...]] = [("backend", "coverage", "solved", "proven best", "unsolvable", "seconds")]
    for name, counts in coverage.items():
        numbers = [f"{counts[key]:g}" for key in ("solved", "optimal", "unsolvable", "seconds")]
        rows.append((name, f"{counts['solved'] + counts['unsolvable']:g} of {counts['tried']:g}", *numbers))
    return _table(rows)


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
