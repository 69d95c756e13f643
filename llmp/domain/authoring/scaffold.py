"""Write a working domain folder for a PDDL domain. Its words are guessed from the PDDL's names, to be reworded."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from llmp.domain.authoring.samples import sample_problem
from llmp.domain.authoring.untyped import with_guards_as_types
from llmp.domain.bare import slots_for
from llmp.domain.forms import quote
from llmp.domain.manifest import FORMAT
from llmp.errors import InputError, Issue, has_errors
from llmp.files import read_text
from llmp.pddl.analysis.formulas import effects_of
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Add, Atom, Domain, Fact, Parameter, Update
from llmp.pddl.reader import read_domain

_VERBS = frozenset({"can", "has", "have", "contains", "holds", "needs", "supports", "requires", "likes"})
_PREPOSITIONS = frozenset({"from", "to", "onto", "into"})
_RULES = """\
% Rules say what goes without saying, and ask for what is missing. They are run by clingo.
% A statement is a fact named after its form. Write _ where a PDDL name has -. For instance:
%
%   init(road(B,A)) :- now_road(A,B).
%   assumption("Roads run both ways.") :- now_road(_,_).
%   question("Where is {all} at the start?", T) :- is(T,truck), not now_at(T,_).
"""


def new_folder(folder: Path, pddl_file: Path) -> list[Issue]:
    """The PDDL's faults. With an error among them nothing is written, and no file is ever overwritten."""
    text = read_text(pddl_file)
    domain, issues = read_domain(text, str(pddl_file))
    if domain is None or has_errors(issues):
        return issues
    draft = _Draft(domain)
    files = {"domain.pddl": text, "domain.toml": draft.manifest(), "rules.lp": draft.rules()}
    if os.path.realpath(folder / "domain.pddl") == os.path.realpath(pddl_file):
        del files["domain.pddl"]
    write_folder(folder, files)
    return issues


def refuse_taken(folder: Path, names: Iterable[str]) -> None:
    if taken := [folder / name for name in names if os.path.lexists(folder / name)]:
        raise InputError(f"{taken[0]}: this file exists already. Choose another name for the folder.")


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    refuse_taken(folder, files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None


class _Draft:
    def __init__(self, plain: Domain) -> None:
        self._domain = domain = with_guards_as_types(plain) or plain
        self._kinds = [name for name in domain.types if name not in plain.types]
        self._types = [name for name in domain.types if name != "object" or len(domain.types) == 1]
        self._functions = {name: each for name, each in domain.functions.items() if name != "total-cost"}
        self._predicates = {name: each for name, each in domain.predicates.items() if name not in self._kinds}
        self._form_names: dict[tuple[str, str], str] = {}
        self._phrases: dict[str, str] = {}
        for name, parameters in self._predicates.items():
            phrase = _phrase(name, len(parameters))
            # Predicates such as `lit` and `is-lit` would otherwise be said alike.
            is_taken = phrase in self._phrases.values()
            self._phrases[name] = f"{phrase} ({len(self._phrases) + 1})" if is_taken else phrase

    def manifest(self) -> str:
        domain = self._domain
        actions = {name: each for some in (domain.actions, domain.durative_actions) for name, each in some.items()}
        summary = f"{_words(domain.name).capitalize()}: {', '.join(map(_words, [*actions][:8]))}"
        lines = [
            f"format = {FORMAT}",
            "# One line on what this domain is for. The model sees it.",
            f"summary = {toml_string(summary)}",
            *(f'kinds.{toml_key(kind)} = "object"' for kind in self._kinds),
            "",
            "# Whole tasks, from which the model learns: a sentence after #, and its statements below it.",
            "# Put these sentences in your users' words.",
            f"examples = ['''\n{example}\n''']" if (example := "\n".join(self._example())) else "examples = []",
            "",
            "# What a task can say. Reword each `say`, and delete the forms that tasks will not need.",
            *self._forms(),
            "# How steps are shown. {x} is the PDDL's parameter ?x.",
            "[actions]",
            *(
                f"{toml_key(name)} = {toml_string(_step_wording(name, each.parameters))}"
                for name, each in actions.items()
            ),
            "",
            "[facts]",
        ]
        for name, parameters in self._predicates.items():
            if len(set(slots := [f"{{{each.name[1:]}}}" for each in parameters])) == len(slots):
                lines.append(f"{toml_key(name)} = {toml_string(self._said(name, slots))}")
        return "\n".join([*lines, ""])

    def rules(self) -> str:
        lines = [f"init({_term(kind, ['X'])}) :- is(X,{_identifier(kind)})." for kind in self._kinds]
        for name, parameters in self._functions.items():
            variables = [f"X{index}" for index in range(1, len(parameters) + 1)]
            body = f"{self._form_name('value', name)}({','.join([*variables, 'N'])})"
            lines.append(f"value({_term(name, variables)},N) :- {body}.")
        return "\n".join([_RULES, *lines, ""]) if lines else _RULES

    def _forms(self) -> Iterator[str]:
        def form(tag: str, name: str, say: str, *more: str) -> list[str]:
            return [f"[forms.{self._form_name(tag, name)}]", f"say = {toml_string(say)}", *more, ""]

        for name in self._types:
            slot = "name" if name == "n" else _slot_name(name)
            yield from form("type", name, f"{_type_words(name)}: {_slot(slot, (name,), '+')}")
        changes = [each.change for each in effects_of(self._domain) if not isinstance(each.change, Update)]
        derived = {axiom.predicate for axiom in self._domain.axioms}
        added = derived | {change.atom.predicate for change in changes if isinstance(change, Add)}
        deleted = {change.atom.predicate for change in changes}
        for tag, key in (("now", "init"), ("goal", "goal")):
            for name, parameters in self._predicates.items():
                names, slots = _slots(parameters, "+" if len(parameters) < 3 else "")
                fact = f"({' '.join([name, *(f'?{each}' for each in names)])})"
                said = self._said(name, slots, "[is|are]")
                if name not in derived if tag == "now" else name in added:
                    yield from form(tag, name, f"{tag}: {said}", f"{key} = {toml_string(fact)}")
                elif tag == "goal" and name in deleted:
                    yield from form(tag, name, f"goal: no longer {said}", f"goal = {toml_string(f'(not {fact})')}")
        for name, parameters in self._functions.items():
            yield from form("value", name, f"now: {_value(name, _slots(parameters, '')[1], '{n:decimal}')}")

    def _example(self) -> Iterator[str]:
        if (problem := sample_problem(self._domain)) is None:
            return
        facts = sorted(fact for fact in problem.facts if fact[0] not in self._kinds)
        goals = [(goal.predicate, *goal.terms) for goal in conjuncts(problem.goal) if isinstance(goal, Atom)]
        # A name gets its type from the slots that it fills, so only the others need to be introduced.
        typed = {
            (name, each.types)
            for fact in [*facts, *goals]
            for name, each in zip(fact[1:], self._predicates[fact[0]], strict=True)
        }
        yield "# Hello, could you work this out for me?"
        for name, types in problem.objects.items():
            if (name, types) not in typed and types[0] in self._types:
                yield from [f"# We have the {_type_words(types[0])} {name}.", f"{_type_words(types[0])}: {quote(name)}"]
        for opening, tag, some in (("At the start,", "now", facts), ("In the end, I want this:", "goal", goals)):
            for fact in some:
                yield from [
                    f"# {opening} {self._said(fact[0], fact[1:])}.",
                    f"{tag}: {self._said(fact[0], _quoted(fact))}",
                ]
        for key, number in sorted(problem.values.items()):
            if key[0] in self._functions:
                yield f"# The {_value(key[0], key[1:], str(number))}."
                yield f"now: {_value(key[0], _quoted(key), str(number))}"

    def _said(self, predicate: str, names: Sequence[str], copula: str = "is") -> str:
        phrase = self._phrases[predicate]
        if not 0 < len(names) < 3:
            return f"{phrase} {', '.join(names)}".strip()
        return " ".join([names[0], re.sub(r"^is\b", copula, phrase), *names[1:]])

    def _form_name(self, tag: str, name: str) -> str:
        if (tag, name) not in self._form_names:
            stem = f"{tag}_{re.sub('[^a-z0-9_]', '_', name)}"
            is_taken = stem in self._form_names.values()
            self._form_names[tag, name] = f"{stem}_{len(self._form_names)}" if is_taken else stem
        return self._form_names[tag, name]


def _phrase(predicate: str, size: int) -> str:
    words = _words(predicate)
    return words if not 0 < size < 3 or words.split()[0] in {"is", *_VERBS} else f"is {words}"


def _step_wording(action: str, parameters: Sequence[Parameter]) -> str:
    text = _words(action).capitalize()
    for position, name in enumerate(each.name[1:] for each in parameters):
        text += f" {name} {{{name}}}" if name in _PREPOSITIONS else f"{',' if position else ''} {{{name}}}"
    return text


def _value(function: str, names: Sequence[str], number: str) -> str:
    return f"{_words(function)}{' of ' if names else ''}{' and '.join(names)} = {number}"


def _slots(parameters: Sequence[Parameter], first_mark: str) -> tuple[list[str], list[str]]:
    """Their names, and how a wording writes them."""
    slots = slots_for(parameters)
    names = [_slot_name(slot.name) for slot in slots]
    marks = [first_mark, *[""] * len(slots)]
    return names, [_slot(name, slot.types, mark) for name, slot, mark in zip(names, slots, marks, strict=False)]


def _slot(name: str, types: tuple[str, ...], mark: str) -> str:
    return f"{{{name}{mark}}}" if types == (name,) else f"{{{name}:{'|'.join(types)}{mark}}}"


def _slot_name(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label.replace("|", "-or-"))


def _quoted(fact: Fact) -> list[str]:
    return [quote(name) for name in fact[1:]]


def _words(name: str) -> str:
    return " ".join(re.split("[-_]+", name)).strip() or name


def _type_words(name: str) -> str:
    """A type's statement opens with its name, which must not be taken for one of the tags."""
    return f"{name} object" if name in ("now", "goal", "correction") else _words(name)


def _identifier(name: str) -> str:
    return name.replace("-", "_")


def _term(name: str, variables: Sequence[str]) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", _identifier(name)):
        return f'("{name}",{",".join(variables)})'
    return f"{_identifier(name)}({','.join(variables)})" if variables else _identifier(name)


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[a-z0-9_-]+", name) else toml_string(name)


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
