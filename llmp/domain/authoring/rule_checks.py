"""Faults in a domain's rules that show without any task."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import clingo
from clingo.ast import AST, ASTSequence, ASTType, parse_string

from llmp.domain.folder import DomainFolder
from llmp.domain.rules import run_rules
from llmp.errors import InputError, Issue
from llmp.files import read_text
from llmp.pddl.formulas import counted
from llmp.pddl.tokens import suggestion

RESERVED: dict[str, int | Literal["any"]] = {
    **dict.fromkeys(("init", "goal", "goal_not", "value", "object", "label", "question", "assumption", "not"), "any"),
    **dict.fromkeys(("only_during", "not_during", "minimize", "maximize"), "any"),
    **dict.fromkeys(("clock", "given_init", "given_goal", "first_init", "derived", "pddl_variant", "no_step_with"), 1),
    **dict.fromkeys(("is", "first", "last", "member", "word", "mentions", "position", "grid_right", "grid_below"), 2),
    **dict.fromkeys(("nth", "next", "said", "grid"), 3),
}
"""The facts that llmp gives to rules or takes from them, each with its number of arguments."""

_TIME_FACTS = {
    *((name, 0) for name in ("first_day_unknown", "past_horizon")),
    *((name, 1) for name in ("schedule_start", "recurs", "by_weekday", "in_other_zone", "in_working_time", "lifted")),
    *((name, 2) for name in ("time_from", "time_by", "outlasts")),
    ("names_both_ends", 1),
    ("noon", 3),
    *((name, 4) for name in ("during", "weekly", "occurs", "calendar_day")),
}

_FACT_HOLDERS = ("init", "goal", "goal_not", "given_init", "given_goal", "first_init", "only_during", "not_during")
_VALUE_HOLDERS = ("value", "minimize", "maximize")
_PLACE = re.compile(r"<(?:block|string)>:(\d+):(\d+)[-:\d]*: (?:error: |note: )?")
_PLAIN = str.maketrans("“”\u00a0", '"" ')


class Rules:
    """`is_whole` says that every form and shared file loaded, so that a fact which nothing gives is a slip."""

    def __init__(self, folder: DomainFolder, shared: Sequence[Path], is_whole: bool) -> None:
        self._folder, self._is_whole = folder, is_whole
        own = Path(folder.rules_file)
        self._texts = {str(path): read_text(path) for path in [own, *shared] if path.is_file()}
        self._unreadable = [fault for file, text in self._texts.items() for fault in _syntax_faults(text, file)]
        atoms = [] if self._unreadable else list(_atoms(folder.rules))
        self._heads = [atom for atom, is_head in atoms if is_head]
        self._read = {atom.name for atom, is_head in atoms if not is_head}
        self._read |= {_name_of(atom.arguments[1]) for atom, _ in atoms if atom.name == "said" and atom.arguments[1:]}

    def faults(self) -> list[Issue]:
        if self._unreadable:
            return self._unreadable
        file = self._folder.rules_file
        given = {(atom.name, len(atom.arguments)) for atom in self._heads}
        given |= {(form.name, len(form.slots)) for form in self._folder.forms}
        given |= {(name, size) for name, size in RESERVED.items() if isinstance(size, int)} | _TIME_FACTS
        found: dict[Issue, None] = {}
        # Shared rules serve several domains, and may speak of forms that this one lacks.
        for atom, is_head in _atoms(self._texts.get(file, "")):
            place = atom.location.begin
            for message in self._misuses(atom):
                found[Issue(code="rules", message=message, file=file, line=place.line, column=place.column)] = None
            if self._is_whole and not is_head and (doubt := _never_given(atom, given)):
                issue = Issue(severity="warning", code="rules", message=doubt, file=file, line=place.line)
                found[issue] = None
        return list(found)

    def uses(self, form: str) -> bool:
        return form in self._read

    def derives(self, name: str) -> bool:
        return any(atom.name == name for atom in self._heads)

    def may_state(self, predicate: str) -> bool:
        names = (predicate, predicate.replace("-", "_"), "")
        facts = [fact for atom in self._heads if atom.name == "init" for fact in atom.arguments[:1]]
        return any(_name_of(fact) in names for fact in facts)

    def _misuses(self, atom: AST) -> Iterator[str]:
        """Names of the PDDL that it does not have, and wrong numbers of arguments."""
        pddl, arguments = self._folder.pddl, atom.arguments
        if atom.name in ("is", "object") and len(arguments) == 2 and (name := _name_of(arguments[1])):
            types = [each.replace("-", "_") for each in (*pddl.types, *self._folder.kinds)]
            if name.replace("-", "_") not in types:
                yield f'there is no type "{name}"{suggestion(name, types)}'
        if atom.name not in (*_FACT_HOLDERS, *_VALUE_HOLDERS) or not arguments:
            return
        if arguments[0].ast_type == ASTType.BinaryOperation:
            yield f'write _ for - in the name of "{arguments[0]}"'
        elif name := _name_of(arguments[0]):
            is_value = atom.name in _VALUE_HOLDERS
            tables = [
                each.functions if is_value else each.predicates for each in (pddl, *self._folder.variants.values())
            ]
            named = {key: each for table in tables for key, each in table.items()} | (
                {"total-time": ()} if is_value else {}
            )
            declared = {key: each for own, each in named.items() for key in (own, own.replace("-", "_"))}
            if name not in declared:
                near = suggestion(name, [each for each in declared if "-" not in each])
                yield f'the domain has no {"function" if is_value else "predicate"} "{name}"{near}'
            elif len(declared[name]) != (size := _size_of(arguments[0])):
                yield f'"{name}" takes {counted(len(declared[name]), "argument")}, not {size}'


def _never_given(atom: AST, given: set[tuple[str, int]]) -> str | None:
    if (atom.name, len(atom.arguments)) in given or RESERVED.get(atom.name) == "any":
        return None
    if sizes := sorted(size for name, size in given if name == atom.name):
        return f'"{atom.name}" has {counted(sizes[0], "argument")}, not {len(atom.arguments)}, so this is never true'
    near = suggestion(atom.name, sorted({name for name, _ in given}))
    return f'no form or rule gives "{atom.name}", so it is never true{near}'


def _syntax_faults(text: str, file: str) -> list[Issue]:
    """`run_rules` decides whether there is a fault. It names only the first, so clingo is then asked for the rest."""
    try:
        run_rules(text, file, (), parts=())
    except InputError as error:
        first = re.sub(r"^[^:]*(?::[-\d]+)*: (?:error: )?", "", str(error).removeprefix(file), count=1)
        line = re.match(r":(\d+)", str(error).removeprefix(file))
        fault = Issue(code="rules", message=first, file=file, line=int(line[1]) if line else 1)
    else:
        return []
    if re.search(r"#\s*(script|include)\b", text):
        return [fault]
    messages: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
    with suppress(RuntimeError):
        control.add(_ascii(text))
        control.ground([])
    faults = []
    for message in messages:
        if place := _PLACE.match(message):
            # The rule that clingo quotes is its own rewriting, and the source line is shown anyway.
            said = " ".join(_PLACE.sub("", each) for each in message.splitlines() if not each.startswith(" "))
            said = said.replace(" in: ", ": ")
            faults.append(Issue(code="rules", message=said, file=file, line=int(place[1]), column=int(place[2])))
    return faults or [fault]


def _atoms(text: str) -> Iterator[tuple[AST, bool]]:
    """Each atom of the rules, and whether it stands in a head."""
    statements: list[AST] = []
    parse_string(_ascii(text), statements.append, logger=lambda *_: None)
    for statement in statements:
        for rule in statement.unpool() if statement.ast_type == ASTType.Rule else ():
            yield from _inside(rule.head, True)
            yield from _inside(rule.body, False)


def _inside(node: Any, is_head: bool) -> Iterator[tuple[AST, bool]]:
    if isinstance(node, ASTSequence):
        for each in node:
            yield from _inside(each, is_head)
    elif isinstance(node, AST) and node.ast_type == ASTType.SymbolicAtom:
        if node.symbol.ast_type == ASTType.Function:
            yield node.symbol, is_head
    elif isinstance(node, AST):
        for key in node.child_keys:
            is_condition = key == "condition" and isinstance(node.condition, ASTSequence)
            yield from _inside(getattr(node, key), is_head and not is_condition)


def _name_of(term: AST) -> str:
    """Of `lit(L)`, `("lit",L)` or `lit`. Empty where only grounding could tell."""
    if term.ast_type == ASTType.Function and not term.external:
        return str(term.name) or (_name_of(term.arguments[0]) if term.arguments else "")
    if term.ast_type == ASTType.SymbolicTerm and term.symbol.type != clingo.SymbolType.Number:
        return str(term.symbol).strip('"')
    return ""


def _size_of(term: AST) -> int:
    return len(term.arguments) - (not term.name) if term.ast_type == ASTType.Function else 0


def _ascii(text: str) -> str:
    """clingo crashes when it reports part of a multi-byte character. What strings hold does not matter here."""
    return (text if '"' in text else text.translate(_PLAIN)).replace("\u00a0", " ").encode("ascii", "replace").decode()
