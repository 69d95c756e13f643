"""The changes that a model may make to a problem, and the guard that keeps its goal."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from llmp.drafting.problem_text import ProblemText, flattened, group, parse, plain
from llmp.errors import has_errors
from llmp.pddl.model import Domain
from llmp.pddl.reader import read_problem
from llmp.pddl.tokens import Group, Node, Word


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    why: str
    section: Literal["objects", "init", "goal", "metric"]
    remove: list[str] = []
    add: list[str] = []


class Edits(BaseModel):
    model_config = ConfigDict(extra="forbid")

    edits: list[Edit]
    assumptions: list[str] = []
    question: str | None = None


class RefusedError(Exception):
    """The message tells the model why none of its edits was made."""


def edited(text: str, edits: Sequence[Edit]) -> str:
    problem = ProblemText.read(text)
    assert problem
    for edit in edits:
        if edit.section == "objects":
            _edit_objects(problem, edit)
        elif edit.remove or edit.add:
            holder = problem.goal() if edit.section == "goal" else problem.section(f":{edit.section}")
            gone, present = set(map(plain, _parsed(edit.remove))), set(map(plain, holder.items[1:]))
            if absent := sorted(gone - present):
                raise RefusedError(f"{absent[0]} cannot be removed, as it is not in :{edit.section}")
            new = {plain(each): each for each in flattened(_parsed(edit.add)) if plain(each) not in present - gone}
            holder.items[1:] = [*(each for each in holder.items[1:] if plain(each) not in gone), *new.values()]
    return problem.write()


def goal_changes(before: str, after: str, domain: Domain, has_task: bool) -> list[str]:
    """What the user must confirm. Raises RefusedError where the goal asks for less than it did.

    Only the task's words can show that a sound condition names the wrong things, or holds from the start.
    """
    old, new = ProblemText.read(before), ProblemText.read(after)
    assert old and new
    was, now = ({plain(each): each for each in problem.goal().items[1:]} for problem in (old, new))
    added, changes = [each for text, each in now.items() if text not in was], []
    sound = {text for text in was.keys() - now.keys() if _is_sound(was[text], before, domain)}
    for text in sorted(was.keys() - now.keys(), key=lambda text: (text not in sound, text)):
        options = [each for each in added if text not in sound or (has_task and _outline(each) == _outline(was[text]))]
        if not options:
            raise RefusedError(f"the goal would lose {text}, and it may not be weakened")
        added.remove(other := max(options, key=lambda each: len(_words(each) & _words(was[text]))))
        changes.append(f"The goal has {plain(other)} in place of {text}.")
    if added and not was:
        changes.append(f"The problem had no goal, and now has {' '.join(map(plain, added))}.")
    started, starts = (set(map(plain, problem.section(":init").items[1:])) for problem in (old, new))
    for text in [*(starts - started), *(f"(not {fact})" for fact in started - starts)]:
        if text in now and not has_task:
            raise RefusedError(f"the goal's {text} would hold from the start, which weakens it")
        changes += [f"The goal's {text} now holds from the start."] * (text in now)
    if any("forall" in _words(each) or "exists" in _words(each) for each in now.values()):
        declared = [{(name.text, kind and plain(kind)) for name, kind in each.objects()} for each in (old, new)]
        changes += [f"The goal no longer ranges over {name} as it did." for name, _ in declared[0] - declared[1]]
    return sorted(changes)


def _edit_objects(problem: ProblemText, edit: Edit) -> None:
    """A name that is added again takes its new type."""
    removed, added = _declared(edit.remove), _declared(edit.add)
    gone = {name.text for name, _ in [*removed, *added]}
    problem.set_objects([*(pair for pair in problem.objects() if pair[0].text not in gone), *added])


def _declared(texts: Sequence[str]) -> list[tuple[Word, Node | None]]:
    sections = [group(":objects", *_parsed([text])) for text in texts]
    return ProblemText("", Word("", 0, 0), sections).objects()


def _parsed(texts: Sequence[str]) -> list[Node]:
    nodes = []
    for text in texts:
        try:
            nodes += parse(text)
        except ValueError:
            raise RefusedError(f"the brackets of {text[:200]} do not match") from None
    if keyword := next((text for node in nodes for text in _words(node) if text[0] == ":" or text == "define"), None):
        raise RefusedError(f"an edit holds only a section's items, and so no {keyword}")
    return nodes


def _is_sound(condition: Node, text: str, domain: Domain) -> bool:
    problem = ProblemText.read(text)
    assert problem
    declared = " ".join(plain(each) for each in problem.sections if each.head == ":objects")
    alone = f"(define (problem p) (:domain {domain.name}) {declared} (:init)\n(:goal {plain(condition)}))"
    return not has_errors(issue for issue in read_problem(alone, domain)[1] if issue.line == 2)


def _outline(node: Node) -> tuple[str, ...]:
    """The connectives and predicates, without the things that they speak of."""
    return (node.head, *(head for item in node.items for head in _outline(item))) if isinstance(node, Group) else ()


def _words(node: Node) -> set[str]:
    return {node.text} if isinstance(node, Word) else {text for item in node.items for text in _words(item)}
