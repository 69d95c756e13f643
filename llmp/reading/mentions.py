"""The stretches of a clause that could be a name or a value, each with a cost that says how unlikely that is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from llmp.domain.values import VALUE_KINDS
from llmp.language.lexicons import LEXICON
from llmp.language.lexicons.english import NO_NOUNS
from llmp.language.numbers import whole_number
from llmp.language.words import HAN, fold, is_plain_name, singular
from llmp.reading.coverage import Names, is_label
from llmp.reading.frames import Token, covered
from llmp.reading.matching import Word, stems
from llmp.reading.values import offered_values, stated_times
from llmp.reading.vocabulary import MARKED, NEUTRAL, PRONOUNS, WISHES, Vocabulary, is_proper

_MOST_TOKENS = 6
_IS_HAN = re.compile(f"[{HAN}]")
_IS_LABEL = re.compile(r"\d|\b[A-Z]$")
# Costs are logarithms of odds, against words that name nothing: below zero speaks for a name or a value.
_KNOWN, _SHORTENED, _TIME, _NUMBER = -5.8, -3.3, -5.0, -3.0
_PROPER, _OPENED, _STRANGE, _TAUGHT = -3.0, -1.2, -0.8, 2.3
# A further word of a name.
_MORE_PROPER, _MORE_STRANGE, _MORE_TAUGHT, _MORE_HAN, _JOINED = -1.5, 1.2, 2.8, -0.5, 2.0
_UNLIKE, _BARE_NUMBER = 4.0, 4.0


class Mention(NamedTuple):
    """`types` are those that the name has stood for, or that a word such as "truck" beside it gives.

    A new name `is_odd` if the examples use one of its words for something else, as in "piano taken".
    """

    end: int
    words: str
    cost: float
    types: frozenset[str] = frozenset()
    is_odd: bool = False


class Mentions:
    """`names` and `values` are listed by their first token. `firm` are the tokens that are surely one or the other."""

    def __init__(self, clause: str, tokens: Sequence[Token], known: Names, vocabulary: Vocabulary) -> None:
        self._clause, self._tokens, self._known, self._vocabulary = clause, tokens, known, vocabulary
        heard = {stem for token in tokens for stem in stems(token.text)}
        self._heard = [(name, stems(name)) for name in known.spellings.values() if heard.intersection(stems(name))]
        # Among blocks 1 to 9, a plain word is hardly a name.
        labels = [*known.spellings.values(), *(each.text for each in tokens if is_label(Word(*each[1:4]), clause))]
        self._all_marked_out = len(vocabulary.kinds) == 1 and len(labels) > 1 and all(map(_IS_LABEL.search, labels))
        self.values: dict[tuple[int, str], list[Mention]] = {}
        self.firm = {at for at in range(len(tokens)) if self._is_marked_out(at)}
        for kind in {slot.value_kind for form in vocabulary.forms for slot in form.slots if slot.value_kind}:
            for start, end in offered_values(clause, kind, vocabulary.has_times, vocabulary.counted):
                if (run := covered(tokens, start, end)) and VALUE_KINDS[kind].parse(clause[start:end]) is not None:
                    number = whole_number(words := clause[start:end])
                    is_one = number == 1 and not words.isdigit()
                    cost = _TIME - 1.5 * (len(run) - 1) if number is None else _NUMBER / (1 + is_one)
                    self.values.setdefault((run.start, kind), []).append(Mention(run.stop, words, cost))
                    self.firm.update(() if is_one else run)
        times = stated_times(clause) if vocabulary.has_times else []
        untimed = LEXICON.directions | vocabulary.counted
        self.timed = {at for span in times for at in covered(tokens, *span) if tokens[at].key not in untimed}
        self.names = [list(self._names_from(at)) for at in range(len(tokens))]

    def _is_marked_out(self, at: int) -> bool:
        word = Word(*self._tokens[at][1:4])
        if word.text == "A" and not is_proper(word, self._clause):
            return not self._opens_noun(at)
        return word.text[0].isalnum() and (is_label(word, self._clause) or is_proper(word, self._clause))

    def _names_from(self, at: int) -> Iterator[Mention]:
        if fold(self._tokens[at].text) in LEXICON.speaker and self._vocabulary.speaker:
            yield Mention(at + 1, "I", _PROPER, frozenset({self._vocabulary.speaker}))
        for end in range(at + 1, min(at + _MOST_TOKENS, len(self._tokens)) + 1):
            run = self._tokens[at:end]
            if end - 1 in self.timed or not (run[-1].key[0].isalnum() or run[-1].key == "-"):
                return
            if run[0].key != "-" != run[-1].key and "'s" not in (run[0].text, run[-1].text):
                known = list(self._known_in(run, end))
                yield from known
                if any(each.cost < _SHORTENED for each in known):
                    self.firm.update(range(at, end))
                elif new := self._new_in(at, end):
                    yield new

    def _known_in(self, run: Sequence[Token], end: int) -> Iterator[Mention]:
        """A name is known with or without the word for its type, and less surely by a part of it."""
        words, nouns = self._clause[run[0].start : run[-1].end], self._vocabulary.nouns
        own = stems(words)
        kinds = {stem for each in run if each.key in nouns for stem in stems(each.text)}
        may_be_short = not {each.key for each in run} & (NEUTRAL | MARKED) and not _IS_HAN.match(words)
        for name, its in self._heard:
            its_kinds = {stem for word in name.split() if singular(word) in nouns for stem in stems(word)}
            is_alike = [s for s in own if s not in kinds] == [s for s in its if s not in its_kinds] != []
            fits = not (kinds - {"one"}) or not its_kinds or kinds <= its_kinds
            types = frozenset(self._known.types_of(name))
            is_kind = all(self._vocabulary.is_kind(each.key, types) for each in run if each.key in nouns)
            is_count = run[0].text.isdigit() and bool(kinds)
            if own == its or (is_alike and fits and not is_count and (is_kind or kinds <= its_kinds)):
                # Whether an oven and ovens are one is for the user to say, unless they are counted.
                differs = own == its and fold(words) != fold(name) and singular(words) == singular(name)
                is_counted = name in self._known.counted or self._is_counted(end - len(run))
                yield Mention(end, words if differs and not is_counted else name, _KNOWN - len(run) + 1, types)
            elif set(own) < set(its) and may_be_short and not any(each.isdigit() for each in its):
                yield Mention(end, name, _SHORTENED, types)

    def _is_counted(self, at: int) -> bool:
        return at > 0 and whole_number(self._tokens[at - 1].text) is not None

    def _new_in(self, at: int, end: int) -> Mention | None:
        run, vocabulary = list(self._tokens[at:end]), self._vocabulary
        types = frozenset[str]()
        # The word for the type is no part of "truck Bo", nor of "the red block" where all things are blocks.
        if len(run) > 1 and run[-1].key in vocabulary.nouns:
            types = vocabulary.nouns[run[-1].key]
            run = run[:-1] if len(vocabulary.kinds) == 1 or run[-1].key == "one" else run
        elif len(run) > 1 and run[0].key in vocabulary.nouns and at + 1 in self.firm:
            types = vocabulary.nouns[run[0].key]
            run = run if run[1].text.isdigit() else run[1:]
        words = self._clause[run[0].start : run[-1].end]
        if len(run) == 1 and run[0].key in vocabulary.unnamed:
            kind = vocabulary.unnamed[run[0].key]
            return Mention(end, kind, _SHORTENED, frozenset({kind}))
        if (
            len(run) == 1
            and run[0].key in vocabulary.nouns
            and (end in self.firm or (run[0].key != fold(run[0].text) and run[0].key in vocabulary.kinds))
        ):
            return None
        is_article = run[0].text == "A" and len(run) > 1
        is_count = whole_number(run[0].text) is not None and (len(run) > 1 or not run[0].text.isdigit())
        if (
            is_article
            or (is_count and not _IS_HAN.match(words))
            or not is_plain_name(words)
            or words in vocabulary.scenery
        ):
            return None
        if None in (costs := [self._as_part(token, token is run[0], bool(types)) for token in run]):
            return None
        cost = sum(filter(None, costs)) + _SHORTENED * bool(types)
        if types and run[0].key in vocabulary.nouns and run[-1].text.isdigit():
            words = (
                f"{run[0].text[: len(run[0].key)] if run[0].key in vocabulary.kinds else run[0].text} {run[-1].text}"
            )
        own = set(stems(words))
        holds_another = any(set(its) < own and (name.islower() or len(its) > 1) for name, its in self._heard)
        is_unlike = self._all_marked_out and not any(self._is_marked_out(each) for each in range(at, end))
        plain = (each for each in run if not self._is_marked_out(self._tokens.index(each)))
        others = [each for each in plain if each.key not in vocabulary.nouns and each.key not in vocabulary.heads]
        taught = [each for each in others if each.key in vocabulary.shares or each.text.endswith(NO_NOUNS)]
        is_odd = is_unlike or any(not (each.is_opened and len(run) == 1) for each in taught)
        return Mention(end, words, cost + _JOINED * holds_another + _UNLIKE * is_unlike, types, is_odd)

    def _as_part(self, token: Token, is_first: bool, is_typed: bool) -> float | None:
        """The cost of one word of a new name, or None where no name can hold it."""
        vocabulary, is_grammar = self._vocabulary, token.key in NEUTRAL | MARKED | PRONOUNS | LEXICON.directions
        # A common word of the examples is less likely a name than a rare one.
        is_taught = vocabulary.shares.get(token.key, 0) > 0 and token.key not in vocabulary.nouns
        taught = is_taught * min(1.5, 0.4 + 300 * vocabulary.shares.get(token.key, 0))
        if _IS_HAN.match(token.text):
            cost = 2 * _MORE_TAUGHT if is_grammar or token.key in WISHES else _MORE_HAN + taught
            return None if token.text in LEXICON.particles else cost
        if token.key in ("-", "of") or token.text == "'s":
            is_within = token.key == "-" and self._clause[token.end : token.end + 1].isupper()
            return 0 if is_within else _JOINED
        if self._is_marked_out(at := self._tokens.index(token)):
            is_number = token.text.isdigit() and not is_typed
            if is_number and is_first and at and self._tokens[at - 1].key in vocabulary.nouns:
                return None
            if is_number:
                return _MORE_STRANGE + _BARE_NUMBER * vocabulary.has_times
            return _PROPER if is_first else _MORE_PROPER
        if is_grammar:
            return None
        if token.key in vocabulary.unnamed and is_first:
            return None
        is_no_noun = token.text.endswith(NO_NOUNS) and len(token.text) > 5 and not token.is_opened
        if is_first:
            opened = token.is_opened + token.text.istitle() / 2
            return _STRANGE + _OPENED * opened + _TAUGHT * taught + _JOINED * is_no_noun
        if token.key in vocabulary.heads or (is_typed and token.key in vocabulary.nouns):
            return _MORE_PROPER
        if is_label(Word(*self._tokens[at - 1][1:4]), self._clause):
            return None
        return _MORE_STRANGE + _MORE_TAUGHT * taught + _JOINED * (token.is_opened + is_no_noun)

    def _opens_noun(self, at: int) -> bool:
        """The "A" of "A keg", as opposed to that of "A sits on B"."""
        following = "".join(each.key for each in self._tokens[at + 1 : at + 2])
        is_verb = following in self._vocabulary.stated and following not in self._vocabulary.nouns
        return following.isalpha() and not is_verb and following not in NEUTRAL
