"""Every fault in a domain folder, each with its file and line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from llmp.domain.authoring.rule_checks import RESERVED, Rules
from llmp.domain.building import build
from llmp.domain.folder import DomainFolder, load_folder, manifest_of, pddl_file_of
from llmp.domain.library import locate
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.toml_lines import FolderError, TomlLines
from llmp.errors import InputError, Issue, UnavailableError, has_errors
from llmp.files import read_text
from llmp.pddl.analysis.formulas import effects_of, literals
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Add, Atom, Parameter
from llmp.pddl.reader import read_domain
from llmp.pddl.tokens import suggestion
from llmp.results import Result

Solve = Callable[[Scene, Sequence[Passage]], Result]


def check_domain(domain: str | Path, solve: Solve) -> list[Issue]:
    path = locate(domain)
    try:
        pddl_file = pddl_file_of(path) if path.is_dir() else path
    except FolderError as error:
        return error.issues
    pddl, issues = read_domain(read_text(pddl_file), str(pddl_file))
    if pddl is None or has_errors(issues) or not (path / "domain.toml").is_file():
        return issues
    (folder, faults), manifest = load_folder(path, pddl), manifest_of(path)
    lines = TomlLines(path / "domain.toml")
    rules = Rules(folder, [path / name for name in manifest.shared_rules], is_whole=not faults)
    faults += [*_wording_faults(folder, lines), *_type_faults(folder, lines), *rules.faults()]
    if manifest.forms:
        faults += _form_faults(folder, lines)
    if not has_errors(faults):
        faults += _gaps(folder, rules, lines) if manifest.forms else ()
        for index, example in enumerate(folder.examples if manifest.examples else ()):
            faults += _example_faults(folder, index, example, lines, solve)
    return issues + sorted(faults, key=lambda issue: (issue.file or "", issue.line or 0))


def _wording_faults(folder: DomainFolder, lines: TomlLines) -> Iterator[Issue]:
    pddl = folder.pddl
    models = (*folder.variants.values(), pddl)
    actions = {n: a.parameters for m in models for some in (m.actions, m.durative_actions) for n, a in some.items()}
    tables: list[tuple[str, str, Mapping[str, str], Mapping[str, Sequence[Parameter]]]] = [
        ("actions", "action", folder.action_wording, actions),
        ("facts", "predicate or function", folder.fact_wording, {**pddl.predicates, **pddl.functions}),
    ]
    for table, noun, wordings, declared in tables:
        for name, wording in wordings.items():
            if name not in declared:
                yield lines.issue(
                    (table, name), "wording", f"the domain has no such {noun}{suggestion(name, declared)}"
                )
                continue
            known = [each.name[1:] for each in declared[name]]
            for slot in re.findall(r"\{([^{}]*)\}", wording):
                if slot.lower() not in known:
                    choices = ", ".join(f"{{{each}}}" for each in known) or "none"
                    yield lines.issue((table, name), "wording", f"{{{slot}}} is no parameter; it has {choices}")


def _type_faults(folder: DomainFolder, lines: TomlLines) -> Iterator[Issue]:
    known = {*folder.pddl.types, *folder.kinds}
    named = [(("kinds", name), parent) for name, parent in folder.kinds.items()]
    named += [(("bookkeeping", name), name) for name in folder.bookkeeping]
    for key, name in [*named, (("speaker",), folder.speaker)]:
        if name and name not in known:
            yield lines.issue(key, "undeclared-type", f'there is no type "{name}"{suggestion(name, known)}')


def _form_faults(folder: DomainFolder, lines: TomlLines) -> Iterator[Issue]:
    owners: dict[object, str] = {}
    for form in folder.forms:
        if RESERVED.get(form.name) in (len(form.slots), "any"):
            yield lines.issue(("forms", form.name), "form", "this name has a meaning of its own in rules; pick another")
        for template in form.templates:
            words = tuple(wordings[0].casefold() for wordings in template.wordings)
            owner = owners.setdefault((words, *(slot.value_kind for slot in template.slots)), form.name)
            if owner != form.name:
                message = f'"{template}" has the fixed words of forms.{owner}, so it would be read as that form'
                yield lines.issue(("forms", form.name, "say"), "form", message)


def _gaps(folder: DomainFolder, rules: Rules, lines: TomlLines) -> Iterator[Issue]:
    """What loads, but leaves a task unsayable or unheard."""
    pddl = folder.pddl
    for form in folder.forms:
        # A form with one slot can serve to name objects and give them their type.
        if len(form.slots) != 1 and not rules.uses(form.name) and form.name not in folder.roles:
            message = "it has no init or goal, and no rule uses it, so what it says would be ignored"
            yield lines.issue(("forms", form.name), "unused-form", message, "warning")
    if not any(map(rules.derives, ("goal", "goal_not", "maximize"))):
        yield lines.issue(("forms",), "no-goal", "no form or rule gives a goal, so no task can have one")
    if not folder.examples:
        yield lines.issue(("examples",), "no-examples", "a small model reads poorly without one", "warning")
    given = {each.change.atom.predicate for each in effects_of(pddl) if isinstance(each.change, Add)}
    given |= {"=", *(axiom.predicate for axiom in pddl.axioms)}
    for name, action in pddl.actions.items():
        needed = [part for part in conjuncts(action.precondition) if isinstance(part, Atom)]
        for atom, _ in literals(needed):
            if atom.predicate not in given and not rules.may_state(atom.predicate):
                given.add(atom.predicate)
                message = f'no form or rule states "{atom.predicate}", so the action "{name}" can never be taken'
                yield lines.issue(("forms",), "unsayable-fact", message, "warning")


def _example_faults(
    folder: DomainFolder, index: int, example: Sequence[Passage], lines: TomlLines, solve: Solve
) -> Iterator[Issue]:
    def fault(message: str, code: str = "example") -> Issue:
        return lines.issue(("examples", index), code, message)

    try:
        draft = build(folder, [statement for passage in example for statement in passage.statements])
    except InputError as error:
        yield fault(str(error), "rules")
        return
    yield from (fault(f"it leaves a question: {question.text}") for question in draft.questions)
    if draft.scene is None:
        return
    try:
        solution = solve(draft.scene, example)
    except UnavailableError as error:
        yield replace(fault(f"it could not be tried: {error}"), severity="warning")
        return
    reasons = " ".join(issue.message for issue in solution.issues if issue.severity == "error")
    if solution.status == "unsolvable":
        yield fault(f"it has no plan: {reasons}")
    elif solution.status == "gave_up":
        yield replace(fault(f"it was not solved: {reasons}"), severity="warning")
