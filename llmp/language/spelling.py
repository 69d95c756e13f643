"""Find names that may be two spellings of one: an accent, a plural or a slip of the finger apart."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from llmp.language.lexicons.english import PLURALS
from llmp.language.numbers import whole_number
from llmp.language.words import name_key

# A capital starts a word, so that the B of "roomB" is a label.
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_ROMAN = re.compile(r"[ivx]+")
_STROKED = str.maketrans("łøđħı", "lodhi")


def close_names(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs, in the order given, that differ only in accents, width or a full stop, or by a plural or one slip."""
    order = {name: position for position, name in enumerate(names)}
    spelt: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in order:
        spelt[tuple(word.casefold().translate(_STROKED) for word in _WORD.findall(_unaccented(name)))].append(name)
    neighbours: dict[str, list[str]] = defaultdict(list)
    for one, other in _close_words({word for words in spelt for word in words}):
        neighbours[one].append(other)
    # Other marks tell names apart on purpose, as in "C" and "C++".
    pairs = [
        (one, other)
        for alike in spelt.values()
        for one, other in itertools.combinations(alike, 2)
        if not (one + other).isascii() or name_key(one.rstrip(".")) == name_key(other.rstrip("."))
    ]
    for words, alike in spelt.items():
        for index, word in enumerate(words):
            for other in neighbours.get(word, ()):
                pairs += itertools.product(alike, spelt.get((*words[:index], other, *words[index + 1 :]), ()))
    ordered = [(one, other) if order[one] < order[other] else (other, one) for one, other in pairs]
    return sorted(ordered, key=lambda pair: (order[pair[0]], order[pair[1]]))


def _unaccented(name: str) -> str:
    # Only Latin accents: in other scripts, such marks make different letters.
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))


def _close_words(words: set[str]) -> Iterator[tuple[str, str]]:
    """Two words one slip apart are equal once each has lost at most a letter, so no word meets all the others."""
    sharing: dict[str, set[str]] = defaultdict(set)
    for word in words:
        if len(word) >= 3 and word != word.upper() and not _ROMAN.fullmatch(word) and len(set(word)) > 1:
            for stem in {word, *_singulars(word), *(word[:cut] + word[cut + 1 :] for cut in range(len(word)))}:
                sharing[stem].add(word)
    candidates = {pair for group in sharing.values() for pair in itertools.combinations(sorted(group), 2)}
    for pair in candidates:
        if _is_slip(*sorted(pair, key=len)) and not all(whole_number(word) is not None for word in pair):
            yield pair


def _singulars(word: str) -> set[str]:
    return {word.removesuffix(plural) + single for plural, single in PLURALS if word.endswith(plural)}


def _is_slip(short: str, long: str) -> bool:
    """Short words, first letters and last letters are left alone: mug and mop, rack and track, Maria and Mario."""
    if short in _singulars(long):
        return True
    at = next((index for index, letter in enumerate(short) if letter != long[index]), len(short))
    if len(short) < len(long):
        return at > 0 and short[at:] == long[at + 1 :] and (len(short) >= 4 or long[at] == long[at - 1])
    if short[at + 1 :] == long[at + 1 :]:
        return len(short) >= 5 and 0 < at < len(short) - 1
    return len(short) >= 4 and short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
