"""A domain as llmp uses it: PDDL, statement forms, rules, wording and examples. Loading one runs no code."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from llmp.domain.bare import bare_example, bare_forms
from llmp.domain.forms import Form, Slot, parse_templates
from llmp.domain.statements import Passage, nearest_form, parse_readback
from llmp.domain.values import TIME_KINDS
from llmp.errors import InputError
from llmp.files import read_text
from llmp.pddl.model import Domain

if TYPE_CHECKING:
    from llmp.domain.manifest import FormEntry


@dataclass(frozen=True, kw_only=True)
class DomainFolder:
    """`kinds` adds types for the forms alone, each under a parent or under "" for one that the PDDL never sees.

    `bookkeeping` lists types, such as counters, that the planner needs and people do not. `speaker` is the type
    that "I" and "me" have. `roles` marks forms, by name, as the schedule's `calendar`, a `deadline` or a `wish`.
    """

    name: str
    summary: str
    pddl: Domain
    forms: tuple[Form, ...]
    rules: str
    rules_file: str = "rules.lp"
    kinds: Mapping[str, str] = field(default_factory=dict)
    bookkeeping: tuple[str, ...] = ()
    speaker: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    action_wording: Mapping[str, str] = field(default_factory=dict)
    fact_wording: Mapping[str, str] = field(default_factory=dict)
    examples: tuple[tuple[Passage, ...], ...] = ()

    def ancestors(self, type_name: str) -> set[str]:
        """The type or kind itself, and every one above it."""
        found: set[str] = set()
        while type_name in self.kinds and type_name not in found:
            found.add(type_name)
            type_name = self.kinds[type_name]
        return found | self.pddl.ancestors(type_name) if type_name else found


def bare_folder(pddl: Domain) -> DomainFolder:
    made, rules = bare_forms(pddl)
    forms = tuple(_with_object_slots(form, pddl.types) for form in made)
    example, _ = parse_readback(bare_example(pddl), forms)
    summary = f"Tasks in the domain {pddl.name}, whose actions are {', '.join([*pddl.actions, *pddl.durative_actions])}"
    return DomainFolder(
        name=pddl.name,
        summary=summary,
        pddl=pddl,
        forms=forms,
        rules=rules,
        kinds=_aliases(pddl.types),
        examples=(tuple(example),),
    )


def pddl_file_of(folder: Path) -> Path:
    if not (folder / "domain.toml").exists():
        return folder / "domain.pddl"
    from llmp.domain.manifest import read_manifest

    return folder / Path(read_manifest(folder / "domain.toml").pddl).expanduser()


def load_folder(folder: Path, pddl: Domain) -> DomainFolder:
    """Raises InputError, naming the file and the entry, for a fault in `domain.toml`."""
    path = folder / "domain.toml"
    bare = replace(bare_folder(pddl), name=folder.resolve().name)
    if not path.exists():
        return bare
    from llmp.domain.manifest import read_manifest

    manifest = read_manifest(path)
    known_types = {*pddl.types, *manifest.kinds}
    forms, rules = [], []
    for name, entry in manifest.forms.items():
        try:
            forms.append(_with_object_slots(_form(name, entry, known_types), known_types))
            rules += _shorthand_rules(forms[-1], entry, pddl)
        except ValueError as error:
            raise InputError(f"{path}: forms.{name}: {error}") from None
    if not forms:
        forms, rules = list(bare.forms), [bare.rules]
    rules_file = folder / "rules.lp"
    written_rules = read_text(rules_file) if rules_file.exists() else ""
    examples = tuple(_example(text, forms, f"{path}: example {n}") for n, text in enumerate(manifest.examples, 1))
    shared_rules = [f"#program base.\n{read_text(folder / name)}" for name in manifest.shared_rules]
    return replace(
        bare,
        summary=manifest.summary,
        forms=tuple(forms),
        # The author's rules come first, so that clingo's line numbers are the file's.
        rules="\n".join([written_rules, *shared_rules, "#program base.", *rules]),
        rules_file=str(rules_file),
        kinds=manifest.kinds | _aliases(known_types),
        bookkeeping=tuple(manifest.bookkeeping),
        speaker=manifest.speaker,
        roles={name: entry.role for name, entry in manifest.forms.items() if entry.role},
        action_wording={name.lower(): text for name, text in manifest.actions.items()},
        fact_wording={name.lower(): text for name, text in manifest.facts.items()},
        examples=examples if manifest.forms or examples else bare.examples,
    )


def _aliases(types: Collection[str]) -> dict[str, str]:
    return {f"{name}-object": name for name in TIME_KINDS if name in types}


def _with_object_slots(form: Form, types: Collection[str]) -> Form:
    """A domain's own type called `time` or `unit` wins over the kind of value, by going under another name."""
    aliases = {name: alias for alias, name in _aliases(types).items()}

    def mended(slot: Slot) -> Slot:
        return replace(slot, types=(aliases[slot.types[0]], *slot.types)) if slot.types[0] in aliases else slot

    return replace(form, templates=tuple(replace(t, slots=tuple(map(mended, t.slots))) for t in form.templates))


def _form(name: str, entry: "FormEntry", known_types: set[str]) -> Form:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ValueError("a form's name is made of small letters, digits and _, because the rules use it")
    templates = parse_templates([entry.say] if isinstance(entry.say, str) else entry.say)
    for slot in templates[0].slots:
        if not slot.value_kind and (unknown := set(slot.types) - known_types):
            raise ValueError(f'the type "{min(unknown)}" is not one of {", ".join(sorted(known_types))}')
    if unknown := set(entry.settles[1:]) - {slot.name for slot in templates[0].slots}:
        raise ValueError(f'settles names "{min(unknown)}", which is not a slot')
    return Form(name, templates, bool(entry.goal), tuple(entry.settles), entry.hint, cues=tuple(entry.cues))


def _shorthand_rules(form: Form, entry: "FormEntry", pddl: Domain) -> list[str]:
    """`init = "(at ?item ?room)"` saves a simple form from needing a rule."""
    variables = {f"?{slot.name.lower()}": f"X{index}" for index, slot in enumerate(form.slots)}
    rules = []
    for head, text in (("init", entry.init), ("goal", entry.goal)):
        if not isinstance(text, str):
            continue
        atoms = re.findall(r"(\(not\s*)?\(\s*([^()\s][^()]*)\)", text.lower())
        if not atoms:
            raise ValueError(f'{head} should hold facts such as "(at ?item ?room)"')
        for negated, atom in atoms:
            predicate, *terms = atom.split()
            if predicate not in pddl.predicates:
                raise ValueError(f'the domain has no predicate "{predicate}"')
            if len(terms) != len(pddl.predicates[predicate]):
                raise ValueError(f'"{predicate}" takes {len(pddl.predicates[predicate])} arguments, not {len(terms)}')
            if unknown := [term for term in terms if term not in variables and term not in pddl.constants]:
                raise ValueError(f'"{unknown[0]}" is neither a slot ({", ".join(variables)}) nor a constant')
            arguments = ",".join(variables.get(term, f'"{term}"') for term in terms)
            name = f"{head}_not" if negated else head
            rules.append(f'{name}(("{predicate}",{arguments})) :- {form.name}({",".join(variables.values())}).')
    return rules


def _example(text: str, forms: list[Form], place: str) -> tuple[Passage, ...]:
    passages, strays = parse_readback(text, forms)
    if strays:
        line = strays[0][1]
        raise InputError(f'{place}: "{line}" fits no form; the nearest is "{nearest_form(line, forms)}"')
    return tuple(passages)
