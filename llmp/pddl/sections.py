"""The sections of a definition, sorted by keyword."""

from collections import defaultdict

from llmp.pddl.tokens import Faults, Group, show, suggestion

SECTIONS = {
    "domain": (
        ":requirements",
        ":types",
        ":constants",
        ":predicates",
        ":functions",
        ":constraints",
        ":derived",
        ":action",
        ":durative-action",
    ),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":constraints", ":metric", ":length"),
}
KEYWORDS = {*SECTIONS["domain"], *SECTIONS["problem"]}
FIELDS = (":parameters", ":precondition", ":effect", ":duration", ":condition")
UNSUPPORTED = {
    ":process": "processes",
    ":event": "events",
    ":axiom": "PDDL 1.2 axioms",
    ":timeless": "timeless facts",
    ":extends": "domain extensions",
    ":task": "hierarchical tasks",
    ":method": "hierarchical methods",
    ":htn": "hierarchical task networks",
}
_REPEATABLE = (":derived", ":action", ":durative-action")


def sort_sections(sections: list[Group], kind: str, faults: Faults) -> defaultdict[str, list[Group]]:
    """A misspelt keyword is reported, and its section is then read as the one that was meant."""
    keys = SECTIONS[kind]
    other = "problem" if kind == "domain" else "domain"
    found: defaultdict[str, list[Group]] = defaultdict(list)
    for section in sections:
        key = section.head
        if key in UNSUPPORTED:
            faults.unsupported(section, f"{UNSUPPORTED[key]} ({key})")
        elif key not in keys and key in SECTIONS[other]:
            faults.error(section, "syntax", f"{key} belongs in the {other} file, not in the {kind}")
            key = {":objects": ":constants", ":constants": ":objects"}.get(key, key)
        elif key not in keys:
            near = suggestion(key, keys)
            advice = near or f"; a {kind} has {', '.join(name for name in keys if name != ':length')}"
            faults.error(section, "syntax", f"expected a section, but found {show(section, 30)}{advice}")
            key = near.split("'")[1] if near else ""
        elif found[key] and key not in _REPEATABLE:
            faults.error(section, "duplicate", f"there is already a {key} section, on line {found[key][0].line}")
        found[key].append(section)
    return found
