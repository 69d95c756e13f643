"""One pass from the text of a tidy problem to its tree. Anything unusual is left to the full reading in `syntax`."""

import re
from sys import intern

from llmp.pddl.limits import MAX_NESTING
from llmp.pddl.tokens import Faults, Group, Node, Word, code_lines

# Without these marks there are no fences, sentences or foreign comments, and words end only at spaces and brackets.
_UNUSUAL = re.compile(r"[^\w ()\t\n:?=<>.+*/-]|//|[^ \t\n(]\?|[.:][ \t]*(?:\n|\Z)", re.ASCII)
_WORD = re.compile(r"[()]|[^ \t()]+")


def clean_tree(text: str, faults: Faults) -> Group | None:
    """None unless the text is one `(define (problem ...` whose brackets match, with keywords only where they belong."""
    if not text.isascii() or "\r" in text or _UNUSUAL.search(re.sub(r";.*", "", text)):
        return None
    items: list[Node] = []
    outer: list[list[Node]] = []
    for number, code in code_lines(text.lower(), faults):
        for match in _WORD.finditer(code):
            word = match[0]
            if word == "(":
                outer.append(items)
                items.append(group := Group([], number, match.start() + 1))
                items = group.items
                if len(outer) >= MAX_NESTING:
                    return None
            elif word == ")":
                if not outer:
                    return None
                items = outer.pop()
            elif word[0] in ":-d" and not _is_in_place(word, items, len(outer)):
                return None
            else:
                items.append(Word(intern(word), number, match.start() + 1))
    root = items[0] if len(items) == 1 and not outer else None
    if not isinstance(root, Group) or root.head != "define":
        return None
    heads = [item.head if isinstance(item, Group) else "" for item in root.items[1:]]
    return root if heads[:1] == ["problem"] and all(head.startswith(":") for head in heads[1:]) else None


def _is_in_place(word: str, before: list[Node], depth: int) -> bool:
    if word[0] == ":":
        return depth == 2 and not before
    if word in ("define", "domain"):
        return word == "define" and depth == 1 and not before
    return word[0] != "-" or word == "-" or word[1].isdigit()
