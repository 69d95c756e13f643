"""Where the brackets of one stretch of words went wrong. The grammar, and then the layout, say so."""

from collections.abc import Callable

from llmp.pddl.sections import FIELDS, KEYWORDS
from llmp.pddl.tokens import DEPTH_CHANGE, Faults, Word, content_end, show, to_number

_PARTS = {
    **dict.fromkeys(["imply", "when", "forall", "exists", "=", "<", "<=", ">", ">=", "-", "/"], 2),
    **dict.fromkeys(["assign", "increase", "decrease", "scale-up", "scale-down"], 2),
    "not": 1,
}
_HOLD_GROUPS = ("and", "or", "not", "imply", "when", "forall", "exists", ":init", ":goal", ":predicates", ":functions")


class _Open:
    """A group that is not yet closed. A group among its parts is shown by its opening bracket."""

    def __init__(self, bracket: Word, margin: int) -> None:
        self.bracket = bracket
        self.margin = margin
        self.parts: list[Word] = []

    @property
    def head(self) -> str:
        return self.parts[0].text if self.parts else ""

    def is_full(self, next_head: str) -> bool:
        """Whether the grammar lets no further group stand in it."""
        head, count = self.head, len(self.parts) - 1
        if head in ("", "(", "and", "or", "+", "*", "define") or head[0] == ":" or next_head == "either":
            return False
        if head in ("at", "over") and count:
            second = self.parts[1].text
            return count > 1 or not (second in ("start", "end", "all") or to_number(second) is not None)
        return count >= _PARTS.get(head, 0)

    def __str__(self) -> str:
        words = [part.text for part in self.parts[:6]]
        return show(Word("(" + " ".join(words[: words.index("(")] if "(" in words else words), 0, 0))


_Rule = Callable[[int, list[_Open]], str | None]


class Repair:
    """One stretch. A positive `surplus` counts groups that are left open, a negative one brackets too many."""

    def __init__(self, words: list[Word], depth: int, surplus: int, faults: Faults) -> None:
        self.words = words
        self.depth = depth
        self.surplus = surplus
        self.faults = faults
        self._content_end = 0

    def run(self, following: list[Word]) -> list[Word]:
        if self.surplus > 0:
            self._scan(self._overfull, 1)
            self._scan(self._outdented, 1)
        else:
            self._scan(self._unopened, -1)
            self._scan(self._closed_early, -1)
        self._scan(self._closes_container, 0)
        last = self.words[-1]
        if self.surplus < 0:
            extra = "this ')' closes nothing" if self.surplus == -1 else f"there are {-self.surplus} ')' too many here"
            self.faults.error(self.words[self.surplus], "bracket", extra)
            return self.words[: self.surplus]
        if self.surplus > 0:
            missing = "a ')' is missing" if self.surplus == 1 else f"{self.surplus} ')' are missing"
            keyword = next((word for word in following if word.text != "("), None)
            where = f"before {keyword.text[:30]} on line {keyword.line}" if keyword else "at the end of the definition"
            self.faults.error(_after(last), "bracket", f"{missing} {where}")
        return self.words + [Word(")", last.line, last.column)] * self.surplus

    def _scan(self, rule: _Rule, sign: int) -> None:
        """Apply a rule at each word, while the surplus has the sign. A rule answers with the mending to do."""
        outside = Word("", 0, 0)
        stack = [_Open(outside, 0) for _ in range(self.depth + 1)]
        mended: list[Word] = []
        self._content_end = content_end(self.words)
        at = margin = 0
        while at < len(self.words):
            word = self.words[at]
            if at == 0 or self.words[at - 1].line < word.line:
                margin = word.column
            mending = rule(at, stack) if at and stack and (sign == 0 or self.surplus * sign > 0) else None
            if mending in DEPTH_CHANGE:
                place = word if mending == "(" else mended[-1]
                word = Word(mending, place.line, place.column)
            else:
                at += 1
            if mending:
                self.surplus += DEPTH_CHANGE[word.text] * (-1 if mending == "drop" else 1)
            if mending == "drop":
                continue
            mended.append(word)
            if word.text == ")":
                del stack[-1:]
            elif stack:
                stack[-1].parts.append(word)
            if word.text == "(":
                stack.append(_Open(word, margin))
        self.words = mended

    def _text(self, at: int) -> str:
        return self.words[at].text if at < len(self.words) else ""

    def _overfull(self, at: int, stack: list[_Open]) -> str | None:
        top = stack[-1]
        if not top.bracket.text or len(stack) < 2:
            return None
        if self._text(at) == "(":
            ended = top.is_full(self._text(at + 1))
        else:
            # A function's arguments end where its value, or its type, begins.
            outer, text = stack[-2], self._text(at)
            has_value = _PARTS.get(outer.head) == 2 == len(outer.parts) and to_number(text) is not None
            ended = bool(top.parts) and top.head not in (*_PARTS, "+", "*") and has_value
            ended |= outer.head == ":functions" and (text, self._text(at + 1)) == ("-", "number")
        if ended:
            self.faults.error(_after(self.words[at - 1]), "bracket", f"a ')' is missing here, to close {top}")
            return ")"
        if self._text(at) == "(" and (not top.parts or self._text(at + 1) == "("):
            self.faults.error(self.words[at], "bracket", "this '(' is one too many")
            return "drop"
        return None

    def _outdented(self, at: int, stack: list[_Open]) -> str | None:
        top, word = stack[-1], self.words[at]
        begins_line = word.text == "(" and self.words[at - 1].line < word.line
        inner = len(stack) > 4 and len(top.parts) > 1
        if begins_line and inner and word.column <= min(top.margin, top.parts[-1].column - 1):
            message = f"a ')' is probably missing here, to close {top} on line {top.bracket.line}"
            self.faults.error(_after(self.words[at - 1]), "bracket", message)
            return ")"
        return None

    def _unopened(self, at: int, stack: list[_Open]) -> str | None:
        top, word, before = stack[-1], self.words[at], self._text(at - 1)
        empty_list = word.text == ")" and before in FIELDS
        if (
            (word.text in ("(", ")", "-") and not empty_list)
            or before == "-"
            or word.text[0] == ":"
            or to_number(word.text) is not None
        ):
            return None
        wants_group = top.head in _HOLD_GROUPS or (len(top.parts) == 1 and top.head in (*FIELDS, "define"))
        sets_function = len(top.parts) == 1 and _PARTS.get(top.head) == 2 and word.text[0] != "?"
        in_init = any(group.head == ":init" for group in stack[-2:])
        if wants_group or (sets_function and (top.head != "=" or in_init)):
            self.faults.error(word, "bracket", f"a '(' is missing before {show(word)}")
            return "("
        return None

    def _closed_early(self, at: int, stack: list[_Open]) -> str | None:
        """A bracket ends an `and`, yet what follows is laid out as its next part, or has no other place to go."""
        top = stack[-1]
        if self._text(at) != ")" or at >= self._content_end or len(stack) < 3:
            return None
        after = self.words[at + 1]
        if top.head in ("and", "or"):
            aligned = after.text == "(" and after.line > self.words[at].line and after.column > top.bracket.column
            early = aligned or stack[-2].head in (":goal", *FIELDS) or stack[-2].is_full("")
        else:
            early = stack[-2].head == ":parameters" or (top.head in _PARTS and not top.is_full(""))
        return self._drop(at, top) if early else None

    def _closes_container(self, at: int, stack: list[_Open]) -> str | None:
        """Nothing may close the definition, or the action of a field, while more follows. Nor, mostly, a section."""
        if self._text(at) != ")" or at >= self._content_end:
            return None
        depth = len(stack) - 1
        section_follows = self._text(at + 1) == "(" and f":{self._text(at + 2)}" in KEYWORDS
        ends_section = depth == 2 and self.depth == 1 and self.surplus < 0 and not section_follows
        return self._drop(at, stack[-1]) if depth <= max(self.depth, 1) or ends_section else None

    def _drop(self, at: int, group: _Open) -> str:
        what = f"{group} on line {group.bracket.line}" if group.bracket.text else "the enclosing group"
        self.faults.error(self.words[at], "bracket", f"this ')' is one too many: it closes {what} early")
        return "drop"


def _after(word: Word) -> Word:
    return Word("", word.line, word.column + len(word.text))
