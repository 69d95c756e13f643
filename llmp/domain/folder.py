"""A domain as llmp uses it: PDDL, statement forms, rules, wording and examples. Loading one runs no code."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from llmp.domain.bare import bare_example, bare_forms
from llmp.domain.forms import Form, Slot, parse_templates
from llmp.domain.shipped import read_domain_file
from llmp.domain.statements import Passage, nearest_form, parse_readback
from llmp.domain.timeline.anchor import Anchor
from llmp.domain.toml_lines import FolderError, TomlLines, format_faults
from llmp.domain.values import VALUE_KINDS
from llmp.errors import InputError, Issue
from llmp.pddl.formulas import counted
from llmp.pddl.model import Domain
from llmp.pddl.reader import read_domain
from llmp.pddl.tokens import suggestion

if TYPE_CHECKING:
    from llmp.domain.columns import Table
    from llmp.domain.manifest import FormEntry, Manifest


@dataclass(frozen=True, kw_only=True)
class DomainFolder:
    """`kinds` adds types for the forms alone, each under a parent or under "" for one that the PDDL never sees.

    `bookkeeping` lists types, such as counters, that the planner needs and people do not. `speaker` is the type
    that "I" and "me" have. `roles` gives the `role` of each form that has one, by the form's name.
    `path` is the folder that it was loaded from, and `anchor` the date and zone of the task in hand.
    `variants` are the PDDL domains that the rules may choose among, by name. The first is the usual one.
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
    tables: Mapping[str, "Table"] = field(default_factory=dict)
    example_texts: tuple[str, ...] = ()
    example_bank: str = ""
    anchor: Anchor = field(default_factory=Anchor)
    path: Path | None = None
    variants: Mapping[str, Domain] = field(default_factory=dict)

    @cached_property
    def examples(self) -> tuple[tuple[Passage, ...], ...]:
        """Read on first use, which a task in statements never comes to."""
        own = [form for form in self.forms if not form.is_general]
        return tuple(tuple(parse_readback(text, own)[0]) for text in self.example_texts)

    def in_variant(self, name: str | None) -> "DomainFolder":
        """With the PDDL domain of that name, or else the usual one."""
        usual = next(iter(self.variants.values()), self.pddl)
        return replace(self, pddl=self.variants.get(name or "", usual))

    def are_related(self, one: str, other: str) -> bool:
        """Whether one type is the other, or a kind of it."""
        return one in self.ancestors(other) or other in self.ancestors(one)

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
    summary = f"Tasks in the domain {pddl.name}, whose actions are {', '.join([*pddl.actions, *pddl.durative_actions])}"
    return DomainFolder(
        name=pddl.name,
        summary=summary,
        pddl=pddl,
        forms=forms,
        rules=rules,
        kinds=_aliases(pddl.types),
        example_texts=(bare_example(pddl),),
    )


def pddl_file_of(folder: Path) -> Path:
    if not (folder / "domain.toml").exists():
        return folder / "domain.pddl"
    file = folder / Path(manifest_of(folder).pddl).expanduser()
    if not os.path.isfile(file):  # noqa: PTH113
        raise FolderError(
            [TomlLines(folder / "domain.toml").issue(("pddl",), "missing-file", f"there is no file {file}")]
        )
    return file


def manifest_of(folder: Path) -> "Manifest":
    """Raises FolderError for a `domain.toml` that is not valid TOML, or does not keep to the format."""
    from pydantic_core import ValidationError

    from llmp.domain.manifest import read_manifest

    path = folder / "domain.toml"
    try:
        return read_manifest(path)
    except InputError as error:
        if isinstance(error.__context__, ValidationError):
            raise FolderError(format_faults(error.__context__, TomlLines(path))) from None
        if placed := re.fullmatch(r":(\d+): (.*)", str(error).removeprefix(str(path)), re.DOTALL):
            raise FolderError([Issue(code="syntax", message=placed[2], file=str(path), line=int(placed[1]))]) from None
        raise


def load_folder(folder: Path, pddl: Domain, *, checks_examples: bool = True) -> tuple[DomainFolder, list[Issue]]:
    """The domain, and every fault that keeps it from loading. With any, it is good only for finding more."""
    path = folder / "domain.toml"
    bare = replace(bare_folder(pddl), name=folder.resolve().name, path=folder.resolve())
    if not path.exists():
        return bare, []
    manifest, lines = manifest_of(folder), TomlLines(path)
    known_types = {*pddl.types, *manifest.kinds}
    kinds = manifest.kinds | _aliases(known_types)
    forms, rules, faults = [], [], []
    for name, entry in manifest.forms.items():
        try:
            forms.append(_with_object_slots(_form(name, entry, known_types), known_types))
        except ValueError as error:
            faults.append(lines.issue(("forms", name, "say"), "form", str(error)))
            continue
        if unknown := set(entry.settles[1:]) - {slot.name for slot in forms[-1].slots}:
            faults.append(lines.issue(("forms", name, "settles"), "form", f'"{min(unknown)}" is not a slot'))
        for head, text in (("init", entry.init), ("goal", entry.goal)):
            try:
                rules += _shorthand(forms[-1], head, text, replace(bare, kinds=kinds)) if isinstance(text, str) else []
            except ValueError as error:
                faults.append(lines.issue(("forms", name, head), "form", str(error)))
    has_every_form = len(forms) == len(manifest.forms)
    if not manifest.forms:
        forms, rules = list(bare.forms), [bare.rules]
    examples = tuple(manifest.examples if has_every_form else ())
    for index, text in enumerate(examples if checks_examples else ()):
        for _, line in parse_readback(text, forms)[1]:
            message = f'"{line}" fits no form; the nearest is "{nearest_form(line, forms)}"'
            faults.append(lines.issue(("examples", index), "example", message, within=line))
    rules_file = folder / "rules.lp"
    written_rules = [read_domain_file(rules_file) if rules_file.exists() else ""]
    for index, name in enumerate(manifest.shared_rules):
        try:
            written_rules.append(f"#program base.\n{read_domain_file(folder / name)}")
        except InputError as error:
            faults.append(lines.issue(("shared_rules", index), "missing-file", str(error)))
    variants = {pddl.name: pddl} if manifest.variants else {}
    for name in manifest.variants:
        variant, issues = read_domain(read_domain_file(folder / name), str(folder / name))
        faults += [issue for issue in issues if issue.severity == "error"]
        variants |= {variant.name: variant} if variant else {}
    loaded = replace(
        bare,
        variants=variants,
        summary=manifest.summary,
        forms=tuple(forms),
        # The author's rules come first, so that clingo's line numbers are the file's.
        rules="\n".join([*written_rules, "#program base.", *rules]),
        rules_file=str(rules_file),
        kinds=kinds,
        bookkeeping=tuple(manifest.bookkeeping),
        speaker=manifest.speaker,
        tables=manifest.tables,
        roles={name: entry.role for name, entry in manifest.forms.items() if entry.role},
        action_wording={name.lower(): text for name, text in manifest.actions.items()},
        fact_wording={name.lower(): text for name, text in manifest.facts.items()},
        example_texts=examples if manifest.forms or examples else bare.example_texts,
        example_bank=read_domain_file(bank) if (bank := folder / "examples.txt").exists() else "",
    )
    return loaded, faults


def _aliases(types: Collection[str]) -> dict[str, str]:
    return {f"{name}-object": name for name in VALUE_KINDS if name in types}


def _with_object_slots(form: Form, types: Collection[str]) -> Form:
    """A domain's own type called `time` or `count` wins over the kind of value, by going under another name.

    `{n:count}` or `{n:decimal}` stays a number, so that such a domain can still have one.
    """
    aliases = {name: alias for alias, name in _aliases(types).items()}

    def mended(slot: Slot) -> Slot:
        if slot.types[0] not in aliases or (slot.name == "n" and slot.types in (("count",), ("decimal",))):
            return slot
        return replace(slot, types=(aliases[slot.types[0]], *slot.types))

    return replace(form, templates=tuple(replace(t, slots=tuple(map(mended, t.slots))) for t in form.templates))


def _form(name: str, entry: "FormEntry", known_types: set[str]) -> Form:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ValueError("a form's name is made of small letters, digits and _, because the rules use it")
    templates = parse_templates([entry.say] if isinstance(entry.say, str) else entry.say)
    for slot in templates[0].slots:
        if not slot.value_kind and (unknown := set(slot.types) - known_types):
            raise ValueError(f'the type "{min(unknown)}" is not one of {", ".join(sorted(known_types))}')
    return Form(name, templates, bool(entry.goal), tuple(entry.settles), entry.hint)


def _shorthand(form: Form, head: str, text: str, folder: DomainFolder) -> list[str]:
    """`init = "(at ?item ?room)"` saves a simple form from needing a rule."""
    pddl, slots = folder.pddl, {f"?{slot.name.lower()}": slot for slot in form.slots}
    variables = {name: f"X{index}" for index, name in enumerate(slots)}
    atoms = re.findall(r"(\(not\s*)?\(\s*([^()\s][^()]*)\)", text.lower())
    if not atoms:
        raise ValueError('it should hold facts such as "(at ?item ?room)"')
    rules = []
    for negated, atom in atoms:
        predicate, *terms = atom.split()
        if predicate not in pddl.predicates:
            raise ValueError(f'the domain has no predicate "{predicate}"{suggestion(predicate, pddl.predicates)}')
        if len(terms) != len(parameters := pddl.predicates[predicate]):
            raise ValueError(f'"{predicate}" takes {counted(len(parameters), "argument")}, not {len(terms)}')
        if head == "init" and any(axiom.predicate == predicate for axiom in pddl.axioms):
            raise ValueError(f'"{predicate}" is derived, so no statement can make it true')
        for term, parameter in zip(terms, parameters, strict=True):
            if term not in slots and term not in pddl.constants:
                raise ValueError(f'"{term}" is neither a slot ({", ".join(slots)}) nor a constant')
            if term in slots and (slots[term].value_kind or slots[term].shape == "ordered"):
                raise ValueError(f'"{term}" is a value or an ordered list, and no object; write a rule for this form')
            types = slots[term].types if term in slots else pddl.constants[term]
            if not any(a in folder.ancestors(b) or b in folder.ancestors(a) for a in types for b in parameter.types):
                raise ValueError(f'"{term}" has type {types[0]}, but "{predicate}" needs {parameter.types[0]} there')
        arguments = ",".join(variables.get(term, f'"{term}"') for term in terms)
        name = f"{head}_not" if negated else head
        rules.append(f'{name}(("{predicate}",{arguments})) :- {form.name}({",".join(variables.values())}).')
    return rules
