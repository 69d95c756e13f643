"""`domains`."""

import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

from llmp.cli import terminal
from llmp.domain.forms import list_forms
from llmp.domain.library import locate, named_domains, open_domain
from llmp.domain.statements import write_readback
from llmp.errors import InputError, has_errors
from llmp.report.text import describe_issues
from llmp.results import Result, Status


def domains(options: Namespace) -> Status:
    if options.name is not None or options.pddl or options.describe or options.domain == "new":
        return _new_domain(options)
    entries = [_domain_entry(path) for path in ([options.domain] if options.domain else named_domains().values())]
    if options.json:
        terminal.print_json({"status": "done", "domains": entries})
    elif options.domain:
        entry = entries[0]
        lines = [f"{entry['name']}: {entry['summary']}", "", "Statements:", *(f"  {each}" for each in entry["forms"])]
        terminal.show("\n".join([*lines, "", "Example:", *(f"  {line}" for line in entry["example"].split("\n"))]))
    else:
        width = max(len(entry["name"]) for entry in entries)
        terminal.show("\n".join(f"{entry['name']:<{width}}  {entry['summary']}" for entry in entries))
        terminal.note("\n'llmp domains NAME' shows the statements that a domain takes.")
    return "done"


def _new_domain(options: Namespace) -> Status:
    from llmp.domain.authoring.scaffold import new_folder

    if options.domain != "new" or not options.name or bool(options.pddl) == (options.describe is not None):
        raise InputError("To start a domain, write: llmp domains new NAME --from domain.pddl, or --describe TEXT")
    if not options.pddl:
        from llmp.cli.repair import describe

        return describe(options)
    folder = Path(options.name).expanduser()
    issues = new_folder(folder, Path(options.pddl).expanduser())
    result = Result(status="invalid" if has_errors(issues) else "done", domain=folder.name, issues=issues)
    if options.json:
        terminal.print_json(result.to_dict())
    else:
        advice = f"Wrote {folder}. Reword {folder / 'domain.toml'}, then run: llmp check {shlex.quote(str(folder))}"
        terminal.show("\n".join([*describe_issues(issues), advice if result.ok else "Nothing was written."]))
    return result.status


def _domain_entry(domain: str | Path) -> dict[str, Any]:
    folder, issues = open_domain(domain)
    if folder is None or has_errors(issues):
        raise InputError(f"The PDDL of {domain} has faults. 'llmp check {domain}' lists them.")
    return {
        "name": folder.name,
        "summary": folder.summary,
        "path": str(locate(domain)),
        "actions": {
            name: [each.name[1:] for each in action.parameters] for name, action in folder.pddl.actions.items()
        },
        "forms": list_forms(folder.forms).split("\n"),
        "example": write_readback(folder.examples[0]) if folder.examples else "",
    }
