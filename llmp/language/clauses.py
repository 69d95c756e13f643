"""Split a sentence into clauses that can each be read alone. Where a cut is in doubt, there is none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from llmp.language.lexicons import LEXICON
from llmp.language.lexicons.english import AND, EMBEDDINGS, FILLERS, LEANS_BACK, LIST_JOINT, PLACINGS, THEN
from llmp.language.words import HAN, fold, has_any, is_function_word, words_of

Span = tuple[int, int]

_MARK = re.compile(r"[;:,]\s+|[，：]|\s+[—–-]\s+|—")
_CONJUNCTION = re.compile(rf"(?<![,;:]) (?=(?:{'|'.join(sorted(LEXICON.conjunctions))}) )")
_BRACKETS = re.compile(r'\([^()]*\)|"[^"]*"|（[^（）]*）')
_LINKS = LEXICON.copulas | LEXICON.directions | PLACINGS
_FEWEST_WORDS, _FEWEST_CHARACTERS = 13, 6


def split_clauses(sentence: str, whole: Sequence[Span] = ()) -> list[Span]:
    """The clauses' spans, which cover the sentence. None is cut inside a span of `whole`."""
    if len(words_of(sentence)) - len(re.findall(f"[{HAN}]", sentence)) // 2 < _FEWEST_WORDS or has_any(
        sentence, LEXICON.pairings
    ):
        return [(0, len(sentence))]
    kept = {
        at for start, end in (*whole, *(m.span() for m in _BRACKETS.finditer(sentence))) for at in range(start, end)
    }
    marks = [found.end() for found in _MARK.finditer(sentence) if found.start() not in kept]
    cuts = _between_clauses(sentence, [0, *marks, len(sentence)])
    masked = "".join("0" if at in kept else character for at, character in enumerate(sentence))
    for start, end in pairwise([0, *cuts, len(sentence)]):
        joints = [found.end() for found in _CONJUNCTION.finditer(sentence, start, end) if found.start() not in kept]
        for joint, following in pairwise([*joints, end]):
            if _are_parallel(masked[start:joint], masked[joint:following]):
                cuts.append(start := joint)
    edges = sorted({0, *(cut for cut in cuts if not re.match(LEANS_BACK, sentence[cut:])), len(sentence)})
    return [(start, start + len(sentence[start:end].rstrip())) for start, end in pairwise(edges)]


def says_something(piece: str) -> bool:
    """As opposed to an item of a list."""
    if len(re.findall(f"[{HAN}]", piece)) >= _FEWEST_CHARACTERS:
        return True
    words = words_of(re.sub(LIST_JOINT, "", piece))
    content = [word for word in words if word not in LEXICON.articles and word not in FILLERS]
    has_verb = any(map(is_function_word, content)) or not LEXICON.articles.isdisjoint(words[1:])
    return len(content) >= 3 and (has_verb or (len(content) > 3 and f" {AND} " not in piece))


def _between_clauses(sentence: str, edges: list[int]) -> list[int]:
    """Between two pieces that say something, the items of a list go with the side that they belong to."""
    pieces = [sentence[start:end] for start, end in pairwise(edges)]
    full = [index for index, piece in enumerate(pieces) if says_something(piece)]
    cuts = []
    for left, right in pairwise(full):
        if _opener(pieces[right]) in LEXICON.subordinators | LEXICON.totals:
            continue
        if left == 0 and (_opener(pieces[0]) in LEXICON.subordinators or _is_preamble(pieces[0])):
            continue
        items = pieces[left + 1 : right]
        has_many_subjects = has_any(" ".join(words_of(pieces[right])[:6]), LEXICON.plural_verbs)
        if AND in words_of(pieces[right])[1:3] and not has_many_subjects:
            continue
        # In "so that Oak, Elm and Ash are clear", the list began in the left piece.
        if items and not EMBEDDINGS.isdisjoint(words_of(pieces[left])[-4:]):
            continue
        if not items or _opener(items[0]) in LEXICON.conjunctions or pieces[left].rstrip().endswith(";"):
            cuts.append(edges[left + 1])
        elif has_any(items[-1], LEXICON.conjunctions) or items[-1].rstrip().endswith(";"):
            cuts.append(edges[right])
        elif has_many_subjects or items[-1].rstrip().endswith(":"):
            cuts.append(edges[left + 1])
        elif _opener(pieces[right]) in LEXICON.conjunctions and (len(items) == 1 or _opener(pieces[right]) != AND):
            # After several items, "and" may bring the last of them: "Oak, Elm, and Ash should be clear".
            cuts.append(edges[right])
    return cuts


def _are_parallel(left: str, right: str) -> bool:
    """ "Red on green and green on blue" is two clauses, and "take the mug and the cup to the den" is one."""
    shared = {fold(word) for word in words_of(left)[1:]} & {fold(word) for word in words_of(right)[2:6]} & _LINKS
    return (
        (bool(shared) or right.startswith(f"{AND} {THEN} "))
        and says_something(left)
        and says_something(right)
        and not left.rstrip().endswith(f" {AND}")
    )


def _is_preamble(piece: str) -> bool:
    """As "On the counter," is."""
    return len(piece.split()) in (3, 4) and not has_any(piece, LEXICON.copulas)


def _opener(piece: str) -> str:
    return fold("".join(words_of(piece)[:1]))
