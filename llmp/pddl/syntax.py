"""Text to the tree of one `(define ...)`, whatever surrounds it."""

from itertools import groupby

from llmp.pddl.brackets import balanced, depths
from llmp.pddl.clean_problems import clean_tree
from llmp.pddl.limits import MAX_NESTING, TOO_DEEP, refuse_oversized
from llmp.pddl.sections import KEYWORDS, SECTIONS
from llmp.pddl.tokens import DEPTH_CHANGE, Faults, Group, Word, show, tokenize

_FENCES = ("```", "~~~")


def read_definition(text: str, kind: str, faults: Faults) -> tuple[Word, list[Group]] | None:
    """The name and the sections of the domain or problem in the text. A missing name is empty."""
    faults.check_size(text)
    refuse_oversized(text, faults)
    root = (kind == "problem" and clean_tree(text, faults)) or _mended_tree(text, kind, faults)
    if root is None:
        return None
    rest = root.items[1:]
    name = Word("", root.line, root.column)
    header = rest.pop(0) if rest and isinstance(rest[0], Group) and not rest[0].head.startswith(":") else None
    if isinstance(header, Group) and header.head == kind and len(header.items) == 2:
        name = header.items[1] if isinstance(header.items[1], Word) else name
    if not name.text and root.column:
        faults.expected(header or root, f"({kind} NAME) after 'define'")
    for is_word, run in groupby(rest, key=lambda node: isinstance(node, Word)):
        if is_word:
            faults.expected(next(run), "a section in brackets")
    return name, [node for node in rest if isinstance(node, Group)]


def _mended_tree(text: str, kind: str, faults: Faults) -> Group | None:
    words = _definition(tokenize(text, faults), kind, faults)
    if words is None:
        return None
    if "#" in text or "//" in text:
        words = _without_foreign_comments(words, faults)
    if MAX_NESTING + 1 in (levels := depths(words, 0)):
        raise faults.past_limit(TOO_DEEP, words[levels.index(MAX_NESTING + 1) - 1])
    return _tree(balanced(words, faults), faults)


def _definition(words: list[Word], kind: str, faults: Faults) -> list[Word] | None:
    """The words of the definition, from its opening bracket on."""
    starts = [at for at, word in enumerate(words) if word.text == "define" and _opens_definition(words, at)]
    starts = [at - (at > 0 and words[at - 1].text == "(") for at in starts]
    spans = list(zip(starts, [*starts[1:], len(words)], strict=False))
    # A sentence may quote a header, but a definition has sections.
    spans = [(a, b) for a, b in spans if any(words[at].text in KEYWORDS for at in range(a, b))] or spans[:1]
    other = "problem" if kind == "domain" else "domain"
    fitting = [(a, b) for a, b in spans if other not in [word.text for word in words[a : a + 4]]]
    if spans and not fitting:
        message = f"expected a {kind}, but this is a {other}; the domain file comes first, then the problem file"
        faults.error(words[spans[0][0]], "wrong-file", message)
        return None
    if not spans:
        return _headless(words, kind, faults)
    start, end = fitting[0]
    for again, _ in fitting[1:]:
        faults.error(words[again], "duplicate", f"a second {kind} starts here; keep only one")
    end = _end(words, start, end)
    if start and words[start - 1].text == "(":
        faults.error(words[start - 1], "bracket", "this '(' is one too many")
    before = words[: start - 1] if start and words[start - 1].text == "(" else words[:start]
    for outside in (before, words[end : fitting[1][0] if fitting[1:] else None]):
        if any(word.text.startswith(_FENCES) for word in outside):
            faults.warning(outside[0], "code-fence", f"the code fence and any text outside the {kind} were ignored")
        elif outside:
            faults.warning(outside[0], "chatter", f"text outside the {kind} was ignored, from {show(outside[0])} on")
    if words[start].text != "(":
        faults.error(words[start], "bracket", "a '(' is missing before 'define'")
        return [Word("(", words[start].line, words[start].column), *words[start:end]]
    return words[start:end]


def _opens_definition(words: list[Word], at: int) -> bool:
    after = [word.text for word in words[at + 1 : at + 3]]
    if at and words[at - 1].text == "(":
        return not after or after[0] in ("(", "domain", "problem")
    return after in (["(", "domain"], ["(", "problem"])


def _headless(words: list[Word], kind: str, faults: Faults) -> list[Word] | None:
    """Sections without a `define` are still checked. Column 0 marks the brackets that are made up for them."""
    wanted = f"(define ({kind} NAME) ...)"
    if not words:
        faults.error(Word("", 1, 1), "syntax", f"expected {wanted}, but there is no PDDL here")
        return None
    first = words[words[0].text == "(" and len(words) > 1]
    faults.expected(first, wanted)
    start = next((at - 1 for at in range(1, len(words)) if words[at].text in SECTIONS[kind]), None)
    if start is None or words[start].text != "(":
        return None
    body = [Word("(", first.line, 0), Word("define", first.line, 0), *words[start : _end(words, start, len(words))]]
    still_open = sum(DEPTH_CHANGE.get(word.text, 0) for word in body) > 0
    return [*body, Word(")", body[-1].line, body[-1].column)] if still_open else body


def _end(words: list[Word], start: int, limit: int) -> int:
    """Where the definition gives way to a fence or to sentences, even if its brackets do not match."""
    depth, prose = 0, None
    for at in range(start, limit):
        text = words[at].text
        if text in DEPTH_CHANGE:
            depth += DEPTH_CHANGE[text]
        elif text[0] in "`~" and text.startswith(_FENCES):
            return prose or at
        elif text[0] == ":":
            begins_line = words[at - 1].line < words[at].line or words[at - 2].line < words[at].line
            prose = None if begins_line else prose
        elif not prose and at > start and words[at - 1].text == ")" and (depth <= 0 or _is_sentence(words, at)):
            prose = at
    # Text that ends by closing a bracket which it did not open is PDDL that lost its way.
    if prose and words[limit - 1].text == ")" and sum(DEPTH_CHANGE.get(w.text, 0) for w in words[prose:limit]) < 0:
        return limit
    return prose or limit


def _is_sentence(words: list[Word], at: int) -> bool:
    if words[at - 1].line == words[at].line or not words[at].text[0].isalpha():
        return False
    line = [word.text for word in words[at : at + 200] if word.line == words[at].line]
    return len(line) > 2 and line[-1][-1] in ".:!"


def _without_foreign_comments(words: list[Word], faults: Faults) -> list[Word]:
    kept, skipped_line = [], 0
    for word in words:
        if word.line != skipped_line and word.text.startswith(("#", "//")) and word.text != "#t":
            faults.error(word, "syntax", f"a comment starts with ';' in PDDL, not with {show(word)}")
            skipped_line = word.line
        elif word.line != skipped_line:
            kept.append(word)
    return kept


def _tree(words: list[Word], faults: Faults) -> Group:
    """The words must be one balanced group."""
    root = Group([], words[0].line, words[0].column)
    items, outer = root.items, []
    for word in words[1:-1]:
        if word.text == "(":
            group = Group([], word.line, word.column)
            items.append(group)
            outer.append(items)
            items = group.items
            if len(outer) >= MAX_NESTING:
                raise faults.past_limit(TOO_DEEP, word)
        elif word.text == ")":
            items = outer.pop()
        else:
            items.append(word)
    return root
