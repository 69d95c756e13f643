"""Words whose brackets may not match to words whose brackets do, with a fault at each likely slip.

Keywords anchor the search: a section opens at depth 1, and an action's `:effect` stands at depth 2. So each stretch
between two keywords has a known surplus or lack of brackets.
"""

from itertools import accumulate, repeat
from operator import attrgetter

from llmp.pddl.sections import FIELDS, KEYWORDS
from llmp.pddl.tokens import DEPTH_CHANGE, Faults, Word, content_end


def balanced(words: list[Word], faults: Faults) -> list[Word]:
    """The words start with `(define`, and the result is that one group."""
    stretches = _stretches(words, faults)
    mended: list[Word] = []
    for (depth, stretch), (goal, following) in zip(stretches, [*stretches[1:], (0, [])], strict=True):
        levels = depths(stretch, depth)
        if levels[-1] != goal or min(levels[1 : content_end(stretch) + 1], default=2) < max(depth, 1):
            from llmp.pddl.bracket_repair import Repair

            stretch = Repair(stretch, depth, levels[-1] - goal, faults).run(following)
        mended += stretch
    return mended


def depths(words: list[Word], first: int) -> list[int]:
    """The depth at first, and after each word."""
    return list(accumulate(map(DEPTH_CHANGE.get, map(attrgetter("text"), words), repeat(0)), initial=first))


def _stretches(words: list[Word], faults: Faults) -> list[tuple[int, list[Word]]]:
    """The words, cut before each section and each field of an action, with the depth at which each piece starts."""
    stretches: list[tuple[int, list[Word]]] = [(0, [])]
    section, start = "", 0
    for at in [at for at, word in enumerate(words) if word.text[0] == ":" and at >= 2]:
        word = words[at]
        opened = words[at - 1].text == "(" and words[at - 2].text not in FIELDS
        if word.text in FIELDS and section.endswith("action"):
            stretches[-1][1].extend(words[start : at - opened])
            stretches.append((2, []))
            start = at
            if opened:
                faults.error(words[at - 1], "bracket", f"no bracket goes around {word.text} and its value")
                _blank_partner(words, at - 1)
        elif opened or (word.text in KEYWORDS and (section, word.text) != (":requirements", ":constraints")):
            doubled = opened and words[at - 2].text == "(" and at - 2 > start
            if doubled:
                faults.error(words[at - 2], "bracket", "this '(' is one too many")
            stretches[-1][1].extend(words[start : at - opened - doubled])
            stretches.append((1, [] if opened else [Word("(", word.line, word.column)]))
            section, start = word.text, at - opened
            if not opened:
                faults.error(word, "bracket", f"a '(' is missing before {word.text}")
    stretches[-1][1].extend(words[start:])
    return [(depth, [word for word in stretch if word.text]) for depth, stretch in stretches]


def _blank_partner(words: list[Word], opener: int) -> None:
    """Blank the bracket that closes this one before the next keyword, if any does."""
    depth = 1
    for at in range(opener + 2, len(words)):
        depth += DEPTH_CHANGE.get(words[at].text, 0)
        if depth == 0:
            words[at] = Word("", words[at].line, words[at].column)
        if depth == 0 or words[at].text.startswith(":"):
            break
