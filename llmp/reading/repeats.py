"""Show the model three items of a long list, and put the rest back afterwards. It cannot drop what it never copies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from llmp.domain.forms import Statement
from llmp.language.words import WORD, is_function_word, words_of
from llmp.reading.lists import is_code

_BETWEEN = re.compile(r"\s*[,;，、]\s*(?:and\s+)?|\s+and\s+")
_PAIRS_UP = re.compile(r"respective|corresponding|分别|依次", re.IGNORECASE)
_FEWEST = 4

Item = tuple[str, ...]
"""The words in which the items of one list differ."""


@dataclass(frozen=True)
class Folded:
    """`sentence` has the first, second and last item of each list. The second stands for those that are hidden."""

    sentence: str
    lists: tuple[tuple[Item, ...], ...] = ()

    def unfold(self, statements: Sequence[Statement]) -> list[Statement] | None:
        """None unless the second item was read just as the first or the last was."""
        if not self.lists:
            return list(statements)
        claims: list[Statement] | None = [claim for statement in statements for claim in statement.split()]
        for items in self.lists:
            keys = {word for word in items[1] if words_of(self.sentence).count(word) == 1}
            claims = _unfolded(claims, items, keys) if claims else claims
        return None if claims is None else _joined(claims)


def fold(sentence: str) -> Folded:
    if _PAIRS_UP.search(sentence):
        return Folded(sentence)
    edges = [0, *(edge for found in _BETWEEN.finditer(sentence) for edge in found.span()), len(sentence)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    pieces = [words_of(sentence[start:end]) for start, end in spans]
    shown, lists = sentence, []
    for first, members in reversed(list(_lists_in(pieces))):
        columns = [index for index, word in enumerate(members[0]) if any(each[index] != word for each in members)]
        items = tuple(tuple(member[index] for index in columns) for member in members)
        shorter = shown[: spans[first + 1][1]] + shown[spans[first + len(members) - 2][1] :]
        is_distinct = len(set(items[1])) == len(items[1])
        if is_distinct and any(words_of(shorter).count(word) == 1 for word in items[1]):
            shown = shorter
            lists.append(items)
    return Folded(shown, tuple(lists))


def _pattern(words: Sequence[str]) -> tuple[str, ...]:
    def kind(word: str) -> str:
        is_name = word[0].isupper() and not is_function_word(word)
        return "<number>" if word.isdecimal() else "<code>" if is_code(word) else "<name>" if is_name else word

    return tuple(map(kind, words))


def _lists_in(pieces: list[list[str]]) -> Iterator[tuple[int, list[list[str]]]]:
    """Where each list starts, and its items. The first may end a longer piece, and the last may begin one."""
    end = 0
    for pattern, group in groupby(pieces, _pattern):
        members = list(group)
        start, end = end, end + len(members)
        if len(members) < 2 or not any(word.startswith("<") for word in pattern):
            continue
        size = len(pattern)
        if start and _pattern(pieces[start - 1][-size:]) == pattern:
            start, members = start - 1, [pieces[start - 1][-size:], *members]
        if end < len(pieces) and _pattern(pieces[end][:size]) == pattern:
            members = [*members, pieces[end][:size]]
        if len(members) >= _FEWEST:
            yield start, members


def _unfolded(claims: list[Statement], items: Sequence[Item], keys: set[str]) -> list[Statement] | None:
    to_first, _, *to_hidden, to_last = (dict(zip(items[1], item, strict=True)) for item in items)
    stated = set(map(_key, claims))
    unfolded: list[Statement] = []
    copies: list[Statement] = []
    for claim in claims:
        slots = [slot for slot, words in claim.filled() if keys & set(words_of(words))]
        if not slots:
            unfolded += [*copies, claim]
            copies = []
        elif slots[0].shape == "ordered":
            names = _with_hidden(claim.fillers[slots[0].name], keys, to_hidden, to_last)
            if names is None:
                return None
            unfolded.append(replace(claim, fillers={**claim.fillers, slots[0].name: names}))
        elif {_key(_swapped(claim, to_first)), _key(_swapped(claim, to_last))} & stated:
            unfolded.append(claim)
            copies += [_swapped(claim, swaps) for swaps in to_hidden]
        else:
            return None
    return unfolded + copies


def _with_hidden(
    names: tuple[str, ...], keys: set[str], to_hidden: Sequence[Mapping[str, str]], to_last: Mapping[str, str]
) -> tuple[str, ...] | None:
    """The hidden names go between the second and the last, whichever way round the model wrote those."""
    place = next(index for index, name in enumerate(names) if keys & set(words_of(name)))
    hidden, last = [_swap(names[place], swaps) for swaps in to_hidden], _swap(names[place], to_last)
    if names[place + 1 : place + 2] == (last,):
        return (*names[: place + 1], *hidden, *names[place + 1 :])
    return (*names[:place], *reversed(hidden), *names[place:]) if place and names[place - 1] == last else None


def _swap(words: str, swaps: Mapping[str, str]) -> str:
    return WORD.sub(lambda word: swaps.get(word[0], word[0]), words)


def _swapped(claim: Statement, swaps: Mapping[str, str]) -> Statement:
    changes = {words: _swap(words, swaps) for _, words in claim.filled()}
    return claim.with_words(changes, changes)


def _key(claim: Statement) -> tuple[str, ...]:
    return (claim.form.name, *(words.casefold() for _, words in claim.filled()))


def _joined(claims: Sequence[Statement]) -> list[Statement]:
    """Neighbours that differ only in a slot for several names become one statement again."""
    joined: list[Statement] = []
    for claim in claims:
        last = joined[-1] if joined and joined[-1].template == claim.template else None
        differing = [s for s in claim.template.slots if last and last.fillers[s.name] != claim.fillers[s.name]]
        if last and len(differing) == 1 and differing[0].shape == "each":
            name = differing[0].name
            joined[-1] = replace(last, fillers={**last.fillers, name: last.fillers[name] + claim.fillers[name]})
        else:
            joined.append(claim)
    return joined
