"""Turn worked examples into frames: the order of an example's names and values, and the words seen between them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from llmp.domain.forms import Form, Slot, Statement, Template
from llmp.domain.statements import Passage
from llmp.language.lexicons import LEXICON
from llmp.language.words import fold, is_function_word, singular
from llmp.reading.matching import find_value, stems, words_in
from llmp.reading.values import value_spans

EDGE = ""
"""Stands for the start or the end of a gap."""

NEGATIONS, MARKED = (frozenset(map(singular, each)) for each in (LEXICON.negations, LEXICON.marked))

_MARKS = re.compile(r"[,;:()+&/→，、：（）–—-]")
_PLAIN_MARKS = str.maketrans("，、：（）()–—;&+", ",,:,,,,--,,,")
_MOST_HOLES, _IN_TURN, _TELLING, _FEW = 4, 0.7, 2, 4
_SAMPLES = {"count": "7", "decimal": "7", "duration": "7 min", "period": "7am to 8am", "time": "7am", "moment": "7am"}


class Token(NamedTuple):
    """A word or a mark. Articles are no tokens: one that follows an article `is_opened`."""

    key: str
    text: str
    start: int
    end: int
    is_opened: bool


class Place(NamedTuple):
    """Where a slot's words come from: a hole, with any fixed word after it, as in "Graz airport"."""

    hole: int
    suffix: str = ""


Layout = tuple[tuple[Form, Template, tuple[tuple[Place, ...], ...]], ...]


@dataclass
class Gap:
    """How often each word stood between two holes, and after which word. `EDGE` counts as one."""

    words: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    after: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(float)))

    def add(self, words: Sequence[str], weight: float) -> None:
        for last, word in pairwise([EDGE, *words, EDGE]):
            self.words[word] += weight
            self.after[last][word] += weight

    @cached_property
    def _totals(self) -> dict[str | None, float]:
        return {None: sum(self.words.values()), **{last: sum(its.values()) for last, its in self.after.items()}}

    def may_end(self, last: str | None) -> bool:
        return EDGE in self.after.get(last or EDGE, ())

    def chance(self, last: str | None, word: str) -> float:
        """With no `last` word, or one that no example has here, by the word's share alone."""
        share = self.words.get(word, 0) / self._totals[None]
        if last not in self.after:
            return share
        return _IN_TURN * self.after[last].get(word, 0) / self._totals[last] + (1 - _IN_TURN) * share


@dataclass(eq=False)
class Frame:
    """There is one more gap than holes. `joints` are the words seen inside lists.

    `weight` is the number of examples. `cues` are classes of word, each with the share of examples that have one: a
    negation, say, or a word that points to this frame's forms. A frame with no statement is a remark.
    """

    holes: tuple[Slot, ...]
    layout: Layout
    gaps: list[Gap]
    joints: set[str] = field(default_factory=lambda: {",", *LEXICON.list_joints})
    weight: float = 0
    cues: list[tuple[frozenset[str], float]] = field(default_factory=list)

    def statements(self, fillers: Sequence[tuple[str, ...]]) -> Iterator[Statement]:
        for form, template, slots in self.layout:
            filled = {
                slot.name: tuple(name + suffix for hole, suffix in places for name in fillers[hole])
                for slot, places in zip(template.slots, slots, strict=True)
            }
            yield Statement(form, template, tuple(each[0] for each in template.wordings), filled)


class _Use(NamedTuple):
    """One wording of an example."""

    frame: Frame
    words: set[str]
    weight: float


def tokens_of(text: str) -> list[Token]:
    words = words_in(text)
    inside = {at for word in words for at in range(word.start, word.end)}
    marks = [(m[0], *m.span()) for m in _MARKS.finditer(text) if m.start() not in inside]
    tokens, is_opened = list[Token](), False
    for word, start, end in sorted([*words, *marks], key=lambda each: each[1]):
        # "A" may be a label.
        if fold(word) in LEXICON.articles | LEXICON.possessives and word != "A":
            is_opened = True
            continue
        if fold(word) == "not" and tokens and tokens[-1].key == "can":
            word, start = "cannot", tokens.pop().start
        cut = 2 * (word.endswith("'s") and not is_function_word(word))
        tokens.append(
            Token(singular(word).translate(_PLAIN_MARKS), word[: len(word) - cut], start, end - cut, is_opened)
        )
        tokens += [Token("is", "'s", end - cut, end, False)] if cut else []
        is_opened = word == "A" and not tokens[:-1]
    return tokens


def covered(tokens: Sequence[Token], start: int, end: int) -> range:
    """The tokens that lie in this stretch of the text."""
    inside = [at for at, token in enumerate(tokens) if token.start < end and start < token.end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def learn_frames(examples: Iterable[Sequence[Passage]], keys: Mapping[str, set[str]]) -> list[Frame]:
    """Each example comes as all its wordings. Those that order the same statements' slots alike share a frame."""
    frames: dict[Layout, Frame] = {}
    uses = []
    for wordings in examples:
        for example in wordings:
            for layout, holes, tokens, start in _cuts(example):
                slots = tuple(_narrowest(number, layout) for number in range(len(holes)))
                frame = frames.setdefault(layout, Frame(slots, layout, [Gap() for _ in range(len(holes) + 1)]))
                edges = [start, *(at for hole in holes for at in (hole.runs[0].start, hole.runs[-1].stop)), len(tokens)]
                for gap, a, b in zip(frame.gaps, edges[::2], edges[1::2], strict=True):
                    gap.add([each.key for each in tokens[a:b] if each.text != "A"], 1 / len(wordings))
                for hole in holes:
                    frame.joints.update(each.key for a, b in pairwise(hole.runs) for each in tokens[a.stop : b.start])
                frame.weight += 1 / len(wordings)
                uses.append(
                    _Use(
                        frame,
                        {tokens[at].key for a, b in zip(edges[::2], edges[1::2], strict=True) for at in range(a, b)},
                        1 / len(wordings),
                    )
                )
    _learn_cues([each for each in uses if each.frame.layout], keys)
    return list(frames.values())


def _learn_cues(uses: Sequence[_Use], keys: Mapping[str, set[str]]) -> None:
    by_frame = defaultdict(list)
    for use in uses:
        by_frame[use.frame].append(use)
    for frame, own in by_frame.items():
        forms = {form.name for form, _, _ in frame.layout}
        others = [use for use in uses if forms.isdisjoint(form.name for form, _, _ in use.frame.layout)]
        suffixes = {singular(place.suffix[1:]) for *_, slots in frame.layout for each in slots for place in each}
        marked = MARKED & set[str]().union(*(use.words for use in own))
        for words in (
            *_signs(own, others),
            NEGATIONS,
            LEXICON.exceptions,
            marked,
            suffixes,
            *(keys.get(each, set()) for each in forms),
        ):
            share = sum(use.weight for use in own if not use.words.isdisjoint(words)) / frame.weight
            frame.cues += [(frozenset(words), min(share, 1))] if share else []


def _signs(own: Sequence[_Use], others: Sequence[_Use]) -> Iterator[set[str]]:
    """The words that are far commoner here than in the others, and then the few of them that most examples have."""
    here, elsewhere = _shares(own), _shares(others)
    telling = {word for word in here if word[0].isalnum() and here[word] > _TELLING * elsewhere.get(word, 0)}
    yield (telling := telling - LEXICON.neutral - LEXICON.pronouns)
    signs: set[str] = set()
    while len(signs) < _FEW:
        rest = _shares([use for use in own if use.words.isdisjoint(signs)])
        if not (options := sorted(word for word in telling.intersection(rest) if here[word] > 1 / (2 * _FEW))):
            break
        signs.add(max(options, key=rest.__getitem__))
    yield signs


def _shares(uses: Sequence[_Use]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    total = sum(use.weight for use in uses)
    for use in uses:
        for word in use.words:
            shares[word] += use.weight / total
    return shares


def worded(form: Form) -> Iterator[list[Passage]]:
    """A form's own wordings, as examples. Without its tag a goal would be worded as a fact is, so it keeps that."""
    for template in form.templates:
        fillers = {s.name: (_SAMPLES.get(s.value_kind or "", f"X{at}"),) for at, s in enumerate(template.slots)}
        wordings = []
        for number in range(max(map(len, template.wordings))):
            literals = tuple(each[number % len(each)] for each in template.wordings)
            statement = Statement(form, template, literals, fillers)
            is_tagged = not form.is_goal and ":" in literals[0][:-2]
            is_tagged |= (
                not form.is_goal and literals[0].endswith(": ") and len(template.slots) + bool(literals[-1]) > 1
            )
            wordings.append(Passage(str(statement).partition(": ")[2] if is_tagged else str(statement), [statement]))
        yield wordings


def _cuts(example: Passage) -> Iterator[tuple[Layout, list["_Hole"], list[Token], int]]:
    """Of "the mug is in the den, and so is the cup", the frame is "den, and so is the cup", to follow any other."""
    tokens = tokens_of(example.sentence)
    holes, statements, start = _holes(example, tokens), example.statements, 0
    lists = [each.fillers[slot.name] for each in statements for slot in each.template.slots if slot.shape == "each"]
    if len(holes) == 3 and len(statements) == 1 and (*holes[0].words, *holes[2].words) in lists:
        statements = [statements[0].with_words(dict.fromkeys(holes[0].words, holes[2].words[0]))]
        holes, start = holes[1:], holes[1].runs[0].start
    if (layout := _layout(statements, holes)) is not None:
        yield layout, holes, tokens, start


class _Hole(NamedTuple):
    words: tuple[str, ...]
    runs: tuple[range, ...]


def _holes(example: Passage, tokens: Sequence[Token]) -> list[_Hole]:
    """In the sentence's order. Names that stand side by side in one slot's list make one hole."""
    keys = ["i" if fold(each.text) in LEXICON.speaker else "".join(stems(each.text)) for each in tokens]
    filled = {words: slot for each in example.statements for slot, words in each.filled() if words}
    runs: dict[str, range] = {}
    for words, slot in sorted(filled.items(), key=lambda each: -len(each[0])):
        taken = {at for run in runs.values() for at in run}
        if slot.value_kind:
            if found := find_value(words, example.sentence):
                whole = [s for s in value_spans(example.sentence, slot.value_kind) if s[0] <= found.start() < s[1]]
                runs[words] = covered(tokens, *(whole[0] if whole and slot.shape == "one" else found.span()))
            continue
        wanted = stems(words)
        spots = (range(at, at + len(wanted)) for at in range(len(keys)) if keys[at : at + len(wanted)] == wanted)
        if run := next((each for each in spots if taken.isdisjoint(each)), None):
            runs[words] = run
    lists = [each.fillers[slot.name] for each in example.statements for slot in each.template.slots]
    holes: list[_Hole] = []
    for words, run in sorted(((w, r) for w, r in runs.items() if r), key=lambda each: each[1].start):
        last = holes[-1] if holes else None
        if last and run.start < last.runs[-1].stop:
            return []
        is_near = last and run.start - last.runs[-1].stop <= 3 and not _has_verb(tokens[last.runs[-1].stop : run.start])
        if last and is_near and all((words in each) == (last.words[0] in each) for each in lists):
            holes[-1] = _Hole((*last.words, words), (*last.runs, run))
        else:
            holes.append(_Hole((words,), (run,)))
    return holes if len(holes) <= _MOST_HOLES else []


def _has_verb(tokens: Sequence[Token]) -> bool:
    return any(fold(each.text) in LEXICON.copulas | {"with"} for each in tokens)


def _layout(statements: Sequence[Statement], holes: Sequence[_Hole]) -> Layout | None:
    """None where a name or a value is not in the sentence."""
    places = {words: Place(number) for number, hole in enumerate(holes) for words in hole.words}
    layout = []
    for each in statements:
        names = {slot.name for slot in each.template.slots}
        template = next(t for t in each.form.templates if {slot.name for slot in t.slots} == names)
        slots = []
        for slot in template.slots:
            its = []
            for words in each.fillers[slot.name]:
                head, _, tail = words.partition(" ")
                if words not in places and (slot.value_kind or head not in places):
                    return None
                its.append(places.get(words) or Place(places[head].hole, f" {tail}"))
            slots.append(tuple(dict.fromkeys(its)))
        layout.append((each.form, template, tuple(slots)))
    return tuple(layout)


def _narrowest(hole: int, layout: Layout) -> Slot:
    """A hole takes a list only if every slot that it fills does."""
    filled = (pair for _, template, slots in layout for pair in zip(template.slots, slots, strict=True))
    slots = [slot for slot, places in filled if Place(hole) in places]
    return min(slots, key=lambda slot: (slot.shape != "one", len(slot.types))) if slots else Slot("", ("",))
