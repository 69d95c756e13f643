"""Read a clause by analogy with the worked examples: the likeliest way to lay their frames over its words.

This is a beam search from left to right. A cost is the logarithm of the odds against a frame's words, where talk that
states nothing costs 0. As in speech, a frame may leave out a name that was just said, or the words of its last use.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile
from math import exp, log
from typing import NamedTuple

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Slot, Statement
from llmp.language.lexicons import LEXICON
from llmp.language.words import fold
from llmp.reading.claims import meaning
from llmp.reading.coverage import Names
from llmp.reading.fitting import tidied, twins
from llmp.reading.frames import EDGE, NEGATIONS, Frame, tokens_of
from llmp.reading.mentions import Mention, Mentions
from llmp.reading.vocabulary import MARKED, NEUTRAL, WISHES, Vocabulary

_BEAM, _BEAM_BETWEEN, _MARGIN, _MOST_TOKENS = 120, 4, 16, 400
# The share of a word that no example has, and the odds that a frame takes a word that it was never seen with.
_RARE, _FOREIGN, _MISLEADING = 2e-4, 0.12, 0.005
# Skipping words: the first of a stretch, and each name, time or signal.
_DIGRESSION, _LOST, _LOST_TIME, _LOST_SIGNAL = 2.0, 0.5, 1.5, 3.0
# Opening the last frame again, or any in mid-phrase, and each further member of a list.
_REPEATED, _RUN_ON, _LISTED = 1.5, 4.0, -0.5
# Ending a gap where no example does, and lacking a cue that all of them have.
_CUT_EDGE, _CUT_INSIDE, _CUT_AGAIN, _NO_CUE = 1.7, 3.5, 1.0, 9.0
# Taking a name from before.
_PRONOUN, _OLDER, _NO_SUBJECT, _NO_OBJECT = -3.0, 0.7, 0.7, 3.0
_CHANGE_OF_MOOD, _MID_SENTENCE, _CLASH = 1.0, 2.0, 4.5
# A rival reading this near is a slip, and so are missing cues that cost this much.
_CLOSE, _LOOSE = 2.3, 2.8

Filler = tuple[str, ...]


@dataclass(frozen=True)
class Before:
    """What came before a clause: the statements of its `sentence`, and of the `last` one that had any.

    It `is_wished` where its `heading`, or words just before it that stated nothing, speak of what is wanted.
    """

    names: Names
    sentence: Sequence[Statement]
    last: Sequence[Statement]
    heading: str
    is_wished: bool


class Fit(NamedTuple):
    """`slips` counts the places where no example goes as the clause does. A close rival reading counts as one."""

    statements: list[Statement]
    slips: int
    cost: float


class _Path(NamedTuple):
    """`fillers` and `words` are those of the open `frame`, which began at `start`.

    `word` is the last one of the current gap or, between frames, the last one skipped. It is None after a name that was
    left out.
    """

    cost: float
    at: int
    done: tuple[Statement, ...] = ()
    slips: int = 0
    frame: Frame | None = None
    start: int = 0
    fillers: tuple[Filler, ...] = ()
    words: tuple[str, ...] = ()
    word: str | None = EDGE


class Analogy:
    def __init__(self, clause: str, before: Before, vocabulary: Vocabulary, folder: DomainFolder) -> None:
        self._before, self._vocabulary, self._folder = before, vocabulary, folder
        self._tokens = tokens_of(clause)[:_MOST_TOKENS]
        self._keys = [each.key for each in self._tokens]
        self._mentions = Mentions(clause, self._tokens, before.names, vocabulary)
        self._heading = {each.key for each in tokens_of(before.heading)}
        self._are_related = cache(self._related)
        kinds, total = {kind for _, kind in self._mentions.values}, sum(each.weight for each in vocabulary.frames)
        self._frames = {
            frame: -log(frame.weight / total)
            for frame in vocabulary.frames
            if all(slot.value_kind in (None, *kinds) for slot in frame.holes)
            if self._is_repeated(frame, ()) or self._lacking(frame, set(self._keys)) < _NO_CUE - 1
        }

    def read(self) -> Fit:
        best, *others = sorted(self._search(), key=lambda each: each.cost)
        rivals = (each for each in others if each.cost < best.cost + _CLOSE and each.done)
        is_close = any(meaning(each.done) != meaning(best.done) for each in rivals)
        return Fit(tidied(best.done, self._before.names, self._vocabulary), best.slips + is_close, best.cost)

    def _search(self) -> Iterator[_Path]:
        """The paths that reach the clause's end, the cheapest first."""
        order, seen, expanded = count(), set[object](), Counter[tuple[int, bool]]()
        heap, best = [(0, 0.0, next(order), _Path(0, 0))], dict[int, float]()
        while heap:
            path = heapq.heappop(heap)[-1]
            state = (
                path.at,
                path.frame,
                path.fillers,
                path.word,
                path.start,
                *map(str, path.done[-1:] if not path.frame else ()),
                len(path.done),
            )
            is_far_behind = path.frame and path.cost > best.setdefault(path.at, path.cost) + _MARGIN
            if (
                state in seen
                or is_far_behind
                or expanded[path.at, not path.frame] >= (_BEAM if path.frame else _BEAM_BETWEEN)
            ):
                continue
            seen.add(state)
            expanded[path.at, not path.frame] += 1
            if not path.frame and path.at == len(self._tokens):
                yield path
                continue
            for each in self._inside(path, path.frame) if path.frame else self._between(path):
                heapq.heappush(heap, (each.at, each.cost, next(order), each))

    def _between(self, path: _Path) -> Iterator[_Path]:
        """Skip a word, or open a frame. Its first step is taken at once, which keeps most frames out of the beam."""
        word, is_break = self._keys[path.at], self._is_break(path.at)
        is_silent = is_break or (word in NEUTRAL and word not in LEXICON.places and not path.word)
        # Frames follow each other. Other talk comes in stretches, and most often ends at a mark.
        cost = _DIGRESSION * (not is_silent and not path.word) - (is_break and word != "with")
        cost += _LOST_SIGNAL * (word in self._vocabulary.slotless_signals)
        cost += _DIGRESSION * (
            self._tokens[path.at].is_opened and path.word in LEXICON.places and word not in self._vocabulary.shares
        )
        cost += _LOST * (path.at in self._mentions.firm) + _LOST_TIME * (path.at in self._mentions.timed)
        yield path._replace(cost=path.cost + cost, at=path.at + 1, word=EDGE if is_silent else word)
        is_plural = any(fold(each.text) in LEXICON.plurals for each in self._tokens[path.at : path.at + 1 + is_break])
        runs_on = not (is_break or self._is_break(path.at - 1))
        for frame, cost in self._frames.items():
            cost = (_REPEATED if self._is_repeated(frame, path.done) else cost) + _DIGRESSION / 2 * bool(path.word)
            opened = _Path(path.cost + cost, path.at, path.done, path.slips, frame, path.at)
            if word in frame.gaps[0].words and path.at not in self._mentions.timed:
                yield self._with_word(opened, frame)
            if frame.holes:
                yield from self._fill(self._closed(opened, frame), frame)
                cost = _NO_SUBJECT + _RUN_ON * runs_on
                for each in self._borrow(opened, frame, cost, self._this_sentence(path), is_plural):
                    yield each._replace(word=None, slips=each.slips + (runs_on and self._is_repeated(frame, path.done)))

    def _inside(self, path: _Path, frame: Frame) -> Iterator[_Path]:
        if path.at < len(self._tokens) and path.at not in self._mentions.timed:
            yield self._with_word(path, frame)
        closed, number = self._closed(path, frame), len(path.fillers)
        if number < len(frame.holes):
            yield from self._fill(closed, frame)
            follows_value = number and frame.holes[number - 1].value_kind
            if (path.word or follows_value) and frame.gaps[number].may_end(path.word) and self._is_break(path.at):
                earlier = self._this_sentence(path) or self._before.last
                yield from self._borrow(closed._replace(slips=closed.slips + 1), frame, _NO_OBJECT, earlier)
        elif path.at > path.start:
            yield self._ended(closed, frame)

    def _with_word(self, path: _Path, frame: Frame) -> _Path:
        word, gap = self._keys[path.at], frame.gaps[len(path.fillers)]
        is_telling = (
            path.at in self._mentions.firm
            or word in self._vocabulary.slotless_signals
            or word in MARKED
            or word in LEXICON.directions | LEXICON.places
        )
        odds = gap.chance(path.word, word) / (self._vocabulary.shares.get(word, 0) + _RARE)
        cost = -log(odds + (_MISLEADING if is_telling else _FOREIGN if word[0].isalnum() else _FOREIGN / 4))
        is_slip = not odds and is_telling and word not in NEUTRAL and bool(frame.layout)
        words = (*path.words, word) if odds or word in NEGATIONS else path.words
        return path._replace(cost=path.cost + cost, at=path.at + 1, word=word, words=words, slips=path.slips + is_slip)

    def _closed(self, path: _Path, frame: Frame) -> _Path:
        """A gap may be cut short at a frame's edges, and anywhere when the frame is used again."""
        gap = frame.gaps[number := len(path.fillers)]
        if self._is_repeated(frame, path.done):
            most = _CUT_AGAIN
        else:
            most = _CUT_EDGE if path.word is None or (number in (0, len(frame.holes)) and frame.holes) else _CUT_INSIDE
        if gap.may_end(path.word):
            return path._replace(cost=path.cost + min(most, -log(gap.chance(path.word or EDGE, EDGE))))
        return path._replace(cost=path.cost + most, slips=path.slips + (most == _CUT_INSIDE and bool(frame.holes)))

    def _fill(self, path: _Path, frame: Frame) -> Iterator[_Path]:
        """With a name, a value, a list of them, or what a pronoun points to."""
        if path.at == len(self._tokens):
            return
        slot, word = frame.holes[len(path.fillers)], fold(self._tokens[path.at].text)
        for listed in self._lists(path, frame, slot, path.at, ()):
            cost = sum(each.cost for each in listed) + 2 * _LISTED * (len(listed) - 1)
            slipped = path._replace(slips=path.slips + any(each.is_odd for each in listed))
            yield _filled(slipped, tuple(each.words for each in listed), cost, listed[-1].end)
        if word in LEXICON.relatives and not slot.value_kind:
            named = [each.words for its in self._mentions.names for each in its if path.at - 1 <= each.end <= path.at]
            names = [name for each in self._this_sentence(path)[-1:] for name in each.names()]
            if (last := [each for each in names if each in named] or names[-1:]) and self._fits(last[0], slot, path):
                yield _filled(path, (last[0],), _PRONOUN, path.at + 1)
        elif word in LEXICON.pointers:
            earlier = [*self._before.last, *self._this_sentence(path)]
            pointed = self._borrow(path._replace(at=path.at + 1), frame, _PRONOUN, earlier, word in LEXICON.plurals)
            yield from (each for each in pointed if each.fillers[-1] != ("I",))

    def _lists(self, path: _Path, frame: Frame, slot: Slot, at: int, head: Filler) -> Iterator[tuple[Mention, ...]]:
        """A list goes on only from its cheapest member at each place."""
        if kind := slot.value_kind:
            options = self._mentions.values.get((at, kind), [])
        else:
            taken = {*head, *(name for each in path.fillers for name in each)}
            named = (_in_series(each, head) for each in self._mentions.names[at])
            options = [each for each in named if each.words not in taken and self._suits(each, slot, path)]
        goes_on = slot.shape != "one"
        for each in sorted(options, key=lambda each: each.cost):
            yield (each,)
            following = each.end
            while following < min(each.end + 3, len(self._keys)) and self._keys[following] in frame.joints:
                following += 1
            if goes_on and each.end < following < len(self._keys):
                goes_on = False
                yield from ((each, *rest) for rest in self._lists(path, frame, slot, following, (*head, each.words)))

    def _borrow(
        self, path: _Path, frame: Frame, cost: float, earlier: Sequence[Statement], is_plural: bool = False
    ) -> Iterator[_Path]:
        """The subject of the last statement is likeliest, and then its other names, and then those before."""
        slot, taken = frame.holes[len(path.fillers)], {name for each in path.fillers for name in each}
        groups = [
            tuple(name for name in each.fillers[its.name] if name not in taken and self._fits(name, slot, path))
            for each in reversed(earlier[-8:] if not slot.value_kind else ())
            for its in each.template.slots
            if not its.value_kind
        ]
        groups = [each for each in dict.fromkeys(groups) if each]
        if is_plural and groups and len(groups[0]) == 1:
            alike = self._types(groups[0][0], path)
            groups = [tuple(dict.fromkeys(n for each in groups[::-1] for n in each if self._types(n, path) & alike))]
        for rank, group in enumerate(groups[:2]):
            if len(group) == 1 or slot.shape != "one":
                yield _filled(path, group, cost + rank * _OLDER, path.at)

    def _ended(self, path: _Path, frame: Frame) -> _Path:
        """What speaks against a whole frame: a missing cue, a change of mood, or a clash with what was said."""
        if not frame.layout:
            return _Path(path.cost, path.at, path.done, path.slips)
        words = set(path.words)
        is_repeated = self._is_repeated(frame, path.done) and len(frame.holes) > 1
        lacking = self._lacking(frame, words) if not is_repeated or words & LEXICON.copulas else 0
        is_negated = words & NEGATIONS and all(cues is not NEGATIONS for cues, _ in frame.cues)
        is_lone = any(
            slot.shape == "ordered" and not slot.value_kind and len(each) < 2
            for slot, each in zip(frame.holes, path.fillers, strict=True)
        )
        cost = lacking + _NO_CUE * bool(is_negated or (is_lone and words.isdisjoint(LEXICON.exceptions)))
        is_bare = not (words or is_repeated or all(gap.may_end(EDGE) for gap in frame.gaps))
        slips = path.slips + (cost > _LOOSE or is_bare)
        # Only a clause's first frame, or one that is used again, does without words.
        cost += 1.5 * _RUN_ON * bool(path.start and len(frame.holes) > 1 and not (words or is_repeated))
        statements, earlier = tuple(frame.statements(path.fillers)), self._this_sentence(path)
        is_wished = self._before.is_wished or any(each.form.is_goal for each in earlier)
        is_wished |= not WISHES.isdisjoint(self._keys[: path.start])
        was_goal = any(each.form.is_goal for each in earlier[-1:] or self._before.last[-1:])
        phrase = takewhile(lambda word: word not in WISHES, reversed(self._keys[max(0, path.start - 2) : path.start]))
        is_present = not LEXICON.present.isdisjoint([*words, *phrase])
        wishes = tuple(filter(None, (self._as_wish(each, path) for each in statements)))
        if len(wishes) == len(statements) and not is_present:
            # Once the goal has begun, "Oak is on Elm" may go on with it.
            if is_wished or (was_goal and self._is_settled(statements[0], path)):
                statements, slips = wishes, slips + (not is_wished)
            else:
                cost += _CHANGE_OF_MOOD * was_goal
        elif statements[-1].form.is_goal and not is_wished and not was_goal:
            cost += _CHANGE_OF_MOOD * (1 + 2 * words.issubset(NEUTRAL | LEXICON.directions) + 2 * is_present)
            cost += _MID_SENTENCE * bool(earlier and words.isdisjoint(WISHES | {"to"}))
        # Two starts for one thing are for the user to settle, so a reading that avoids them stays in doubt.
        clashes = [each.form.settles[0] for each in statements if self._is_settled(each, path)]
        cost += 0 if not clashes else 0.9 * _CLOSE if clashes == ["start"] and not was_goal else _CLASH
        return _Path(path.cost + cost, path.at, (*path.done, *statements), slips)

    def _as_wish(self, statement: Statement, path: _Path) -> Statement | None:
        others = twins(statement, self._vocabulary.forms, self._folder) if not statement.form.is_goal else ()
        return next((each for each in others if each.form.is_goal and not self._is_settled(each, path)), None)

    def _is_settled(self, statement: Statement, path: _Path) -> bool:
        return self._before.names.settles(statement, path.done)

    def _lacking(self, frame: Frame, words: set[str]) -> float:
        missing = (share for cues, share in frame.cues if cues.isdisjoint(words) and cues.isdisjoint(self._heading))
        return -log(1 - max(missing, default=0) + exp(-_NO_CUE))

    def _is_break(self, at: int) -> bool:
        return (
            not 0 <= at < len(self._keys) or not self._keys[at][0].isalnum() or self._keys[at] in LEXICON.conjunctions
        )

    def _this_sentence(self, path: _Path) -> list[Statement]:
        return [*self._before.sentence, *path.done]

    def _is_repeated(self, frame: Frame, done: Sequence[Statement]) -> bool:
        forms = [each.form.name for each in [*self._before.sentence[-2:], *done[-2:]][-len(frame.layout) :]]
        return bool(frame.holes) and forms == [form.name for form, _, _ in frame.layout]

    def _suits(self, mention: Mention, slot: Slot, path: _Path) -> bool:
        # "The truck" has frames of its own, except in a list with other things.
        if mention.words in self._vocabulary.unnamed and len(slot.types) == 1:
            return False
        return self._are_related(mention.types, slot.types) and self._fits(mention.words, slot, path)

    def _fits(self, name: str, slot: Slot, path: _Path) -> bool:
        return self._are_related(self._types(name, path), slot.types)

    def _types(self, name: str, path: _Path) -> frozenset[str]:
        fresh = (slot.types for each in path.done for slot in each.template.slots if name in each.fillers[slot.name])
        return frozenset(self._before.names.types_of(name)) or frozenset(next(fresh, ()))

    def _related(self, types: frozenset[str], wanted: tuple[str, ...]) -> bool:
        return not types or any(self._folder.are_related(one, other) for one in types for other in wanted)


def _filled(path: _Path, filler: Filler, cost: float, end: int) -> _Path:
    return path._replace(cost=path.cost + cost, at=end, fillers=(*path.fillers, filler), word=EDGE)


def _in_series(mention: Mention, head: Filler) -> Mention:
    """The 4 of "blocks 1 and 4" is block 4."""
    label, _, number = head[-1].rpartition(" ") if head else ("", "", "")
    is_next = label and number.isdigit() and mention.words.isdigit()
    return mention._replace(words=f"{label} {mention.words}", cost=_PRONOUN) if is_next else mention
