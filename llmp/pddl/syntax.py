"""Text to the tree of one `(define ...)`."""

from llmp.pddl.tokens import Faults, Group, Node, Word, tokenize

MAX_NESTING = 200
MAX_OBJECTS = 100_000
MAX_FACTS = 1_000_000


def read_definition(text: str, kind: str, faults: Faults) -> tuple[Word, list[Group]] | None:
    """The name and the sections of the domain or problem in the text."""
    stack = [Group([], 1, 1)]
    for word in tokenize(text, faults):
        if word.text == "(":
            group = Group([], word.line, word.column)
            stack[-1].items.append(group)
            stack.append(group)
            if len(stack) > MAX_NESTING + 1:
                raise faults.past_limit(f"brackets nest deeper than the limit of {MAX_NESTING}", word)
        elif word.text != ")":
            stack[-1].items.append(word)
        elif len(stack) > 1:
            stack.pop()
        else:
            faults.error(word, "bracket", "this ')' closes nothing")
    if len(stack) > 1:
        faults.error(stack[-1], "bracket", "this '(' is never closed")
    for node in stack[0].items:
        if isinstance(node, Group) and node.head == "define" and len(node.items) > 1:
            header: Node = node.items[1]
            if isinstance(header, Group) and header.head == kind and isinstance(header.items[-1], Word):
                return header.items[-1], [item for item in node.items[2:] if isinstance(item, Group)]
    faults.error(stack[0], "syntax", f"expected (define ({kind} NAME) ...)")
    return None
