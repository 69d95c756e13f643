"""A problem's text as a tree that can be edited, and written back with the rest of the file as it was."""

import re
from collections.abc import Iterator
from itertools import accumulate

from llmp.pddl.sections import SECTIONS
from llmp.pddl.syntax import read_definition
from llmp.pddl.tokens import Faults, Group, Node, Word, tokenize

_COMMENT = re.compile(r";.*")
_OPENING = re.compile(r"(?:\s|;.*+)*+".join(["", r"\(", "define", r"\(", r"problem(?=\s)"]), re.IGNORECASE)
_ORDER = SECTIONS["problem"]


class ProblemText:
    """Words that were not in the text have line 0."""

    def __init__(self, text: str, name: Word, sections: list[Group]) -> None:
        self._text, self._name, self.sections = text, name, sections

    @classmethod
    def read(cls, text: str) -> "ProblemText | None":
        """Reading mends the brackets, and drops what stands around the problem."""
        found = read_definition(text, "problem", Faults(None))
        return found and cls(text, *found)

    def section(self, keyword: str) -> Group:
        """It is added in its place if it is missing."""
        if found := next((each for each in self.sections if each.head == keyword), None):
            return found
        later = _ORDER[_ORDER.index(keyword) :]
        place = next((at for at, each in enumerate(self.sections) if each.head in later), len(self.sections))
        self.sections.insert(place, group(keyword))
        return self.sections[place]

    def goal(self) -> Group:
        """The goal as one `and`, of conditions that are none themselves."""
        section = self.section(":goal")
        parts = section.items[1:]
        whole = parts[0] if len(parts) == 1 and isinstance(parts[0], Group) and parts[0].head == "and" else None
        section.items[1:] = [goal := group(whole.items[0] if whole else "and", *flattened(parts))]
        return goal

    def objects(self) -> list[tuple[Word, Node | None]]:
        """Each name with its type."""
        declared: list[tuple[Word, Node | None]] = []
        for section in (each for each in self.sections if each.head == ":objects"):
            items, names = iter(section.items[1:]), list[Word]()
            for item in items:
                if isinstance(item, Word) and item.text == "-":
                    kind = next(items, None)
                    declared += [(name, kind) for name in names]
                    names = []
                elif isinstance(item, Word):
                    names.append(item)
            declared += [(name, None) for name in names]
        return declared

    def set_objects(self, declared: list[tuple[Word, Node | None]]) -> None:
        section = self.section(":objects")
        self.sections[:] = [each for each in self.sections if each is section or each.head != ":objects"]
        hyphens = {id(kind): hyphen for hyphen, kind in zip(section.items, section.items[1:], strict=False)}
        # Names with no type go last, or they would take that of the next.
        ordered = sorted(declared, key=lambda pair: pair[1] is None)
        del section.items[1:]
        for (name, kind), following in zip(ordered, [*ordered[1:], (None, None)], strict=False):
            section.items.append(name)
            if kind and kind is not following[1]:
                section.items += [hyphens.get(id(kind)) or word("-"), kind]

    def write(self) -> str:
        """Between two words that still follow each other, with the same brackets, the text stays as it was."""
        header = group("problem", self._name if self._name.text else "task")
        lines = self._text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        opening = _OPENING.match(self._text)
        pieces = [opening[0] if opening else "(define (problem"]
        end, brackets, depth, indent, line = opening.end() if opening else 0, "", 2, "", self._name.line
        for each in list(_tokens(Group([header, *self.sections], 0, 0)))[3:]:
            if isinstance(each, str):
                brackets += each
                depth += 1 if each == "(" else -1
                continue
            start = starts[each.line - 1] + each.column - 1 if each.line else -1
            spelling = self._text[start : start + len(each.text)]
            is_old = start >= end and spelling.lower() == each.text
            gap = self._text[end:start] if is_old else ""
            if is_old and each.line > line:
                indent = re.match(r"\s*", lines[each.line - 1])[0]  # type: ignore[index]
            if not (gap and "".join(_COMMENT.sub("", gap).split()) == brackets):
                is_item = brackets.endswith("(") and ")" in brackets and depth <= 4
                breaks = each.line > line if is_old else is_item or each.text.startswith(":")
                gap = _gap(brackets, _COMMENT.findall(gap), indent or "  ", breaks)
            pieces += [gap, spelling if is_old else each.text]
            brackets = ""
            if is_old:
                end, line = start + len(spelling), each.line
        rest = self._text[end:]
        is_kept = "".join(_COMMENT.sub("", rest).split()) == brackets
        return "".join(pieces) + (rest if is_kept else "\n".join([brackets, *_COMMENT.findall(rest), ""]))


def word(text: str) -> Word:
    return Word(text, 0, 0)


def group(*items: str | Node) -> Group:
    return Group([word(each) if isinstance(each, str) else each for each in items], 0, 0)


def flattened(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from flattened(node.items[1:]) if isinstance(node, Group) and node.head == "and" else [node]


def plain(node: Node) -> str:
    return node.text if isinstance(node, Word) else f"({' '.join(map(plain, node.items))})"


def parse(text: str) -> list[Node]:
    """Raises ValueError where the brackets do not match."""
    stack = [group()]
    for token in tokenize(text, Faults(None)):
        if token.text == "(" and len(stack) < 50:
            stack[-1].items.append(inner := group())
            stack.append(inner)
        elif token.text == ")" and len(stack) > 1:
            stack.pop()
        elif token.text in "()":
            raise ValueError
        else:
            stack[-1].items.append(word(token.text))
    if len(stack) > 1:
        raise ValueError
    return stack[0].items


def _tokens(node: Node) -> Iterator[Word | str]:
    if isinstance(node, Word):
        yield node
        return
    yield "("
    for item in node.items:
        yield from _tokens(item)
    yield ")"


def _gap(brackets: str, comments: list[str], indent: str, breaks: bool) -> str:
    cut = brackets.rfind(")") + 1
    space = "".join(f" {comment}\n{indent}" for comment in comments) or (f"\n{indent}" if breaks else " ")
    return brackets[:cut] + space + brackets[cut:]
