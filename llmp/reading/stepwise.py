"""Read a task one sentence at a time, under a grammar. This is the route for small models."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage, write_readback
from llmp.language.words import mentioned, words_of
from llmp.llm.protocol import Model
from llmp.reading.exceptions import excepted, exempts, overlooked, with_others_named
from llmp.reading.guards import left_out, names_in
from llmp.reading.judging import Attempt
from llmp.reading.lines import LineWriter
from llmp.reading.lists import as_row, spell_out, with_both_named, with_spaces
from llmp.reading.moods import calls_off, is_retraction
from llmp.reading.pronouns import with_referents
from llmp.reading.repeats import fold
from llmp.reading.rolls import is_implied, listing, listing_forms, roll_call
from llmp.reading.route import Manner
from llmp.reading.sentences import Sentence, split_clauses
from llmp.reading.shapes import KnownNames, Shape, learn_shape
from llmp.reading.spans import durations_in_digits, join_fragments, on_day_of, shorten_periods

# What the model sees is cut back to half of this, so that the engine can reuse its work between cuts.
_MAX_SHOWN_BYTES = 7000
_MAX_SENTENCE_CHARACTERS = 2000
_DOUBTFUL = 0.25
# As many as "To begin with, we have two vans" has.
_BARE_WORDS = 7
_Restore = Callable[[list[Statement]], list[Statement] | None]


@dataclass(frozen=True)
class _Source:
    """A sentence that the model read: what it saw before it, and how that went."""

    sentence: Sentence
    before: tuple[Passage, ...]
    shown: Passage
    attempt: Attempt


class StepwiseReader:
    """One read-back for each task, so that a sentence is read in the light of those before it."""

    def __init__(
        self, folder: DomainFolder, model: Model, progress: Callable[[str], None], lessons: Sequence[Passage] = ()
    ) -> None:
        self.passages: list[Passage] = []
        self.doubts: list[str] = []
        self._folder, self._progress = folder, progress
        self._writer = LineWriter(folder, model, lessons)
        self._shown: list[Passage] = []
        self._shapes: dict[int, Shape] = {}
        self._sources: dict[int, _Source] = {}
        self._copies: dict[int, tuple[int, Sentence]] = {}
        self._known = KnownNames()
        self._listed_in: dict[tuple[str, str], str] = {}
        self._is_in_goal = False

    @property
    def read_by_model(self) -> list[int]:
        return list(self._sources)

    def read(self, sentences: Sequence[Sentence], given: Sequence[Passage] = (), afresh: bool = False) -> None:
        self.passages += given
        self._shown = [*(self._shown[-1:] if afresh else self._shown), *given]
        self._known.add(each for passage in given for each in passage.statements)
        sentences = join_fragments(sentences) if self._writer.has_times else sentences
        for number, sentence in enumerate(sentences, 1):
            statements = self._as_row(sentence.text) or self._by_any_shape(sentence)
            if statements is None and calls_off(sentence.text):
                statements = self._called_off(sentence.text)
            if statements is None:
                self._progress(f"Reading sentence {number} of {len(sentences)}")
                statements = self._by_model(sentence)
            self.passages.append(Passage(sentence.text, statements))
            self._known.add(statements)

    def doubtful(self) -> list[int]:
        known = names_in(self.passages)
        chances = {
            index: 0.0 if left_out(self.passages[index], known) else min(source.attempt.chances, default=1.0)
            for index, source in self._sources.items()
        }
        return sorted((index for index in chances if chances[index] < _DOUBTFUL), key=chances.__getitem__)

    def weakest_form(self, index: int) -> Form | None:
        attempt = self._sources[index].attempt
        return attempt.statements[attempt.chances.index(min(attempt.chances))].form if attempt.statements else None

    def hunches(self, index: int) -> dict[Statement, float]:
        return self._sources[index].attempt.hunches

    def lacked_names(self, index: int) -> bool:
        passage, earlier = self.passages[index], names_in(self.passages[:index])
        return bool(passage.statements) and len(left_out(passage, self._known.names)) > len(left_out(passage, earlier))

    def again(self, index: int, manner: Manner) -> list[Statement] | None:
        self._progress("Reading a doubtful sentence again")
        source = self._sources[index]
        outcome = self._attempt(source.sentence, source.before, manner)
        return outcome[0] if outcome else None

    def with_reading(self, passages: list[Passage], index: int, statements: list[Statement]) -> list[Passage]:
        """Sentences that were read by this one's shape follow its new reading."""
        changed = [*passages[:index], Passage(passages[index].sentence, statements), *passages[index + 1 :]]
        if shape := learn_shape(passages[index].sentence, statements):
            for copy, (origin, sentence) in self._copies.items():
                if origin == index and (copied := shape.read(sentence.text, self._known)) is not None:
                    changed[copy] = Passage(sentence.text, copied)
        return changed

    def _as_row(self, text: str) -> list[Statement] | None:
        """A map's row needs no model."""
        form = next((each for each in self._folder.forms if self._folder.roles.get(each.name) == "row"), None)
        if not form or len(form.slots) != 1 or not (names := as_row(text)):
            return None
        return [listing(form, names)]

    def _called_off(self, text: str) -> list[Statement]:
        """The model would take down what is called off as a fact."""
        if mentioned(text, self._known.names):
            self.doubts.append(f'"{text}" may withdraw something. Does the rest of the task hold as it stands?')
        return []

    def _by_any_shape(self, sentence: Sentence) -> list[Statement] | None:
        if is_retraction(sentence.text):
            return None
        shown, restore = self._views(sentence)[0]
        for origin, shape in reversed(self._shapes.items()):
            statements = shape.read(shown, self._known)
            if statements is not None and (restored := restore(statements)) is not None:
                self._copies[len(self.passages)] = origin, sentence
                return restored
        return None

    def _by_model(self, sentence: Sentence) -> list[Statement]:
        self._trim()
        before = tuple(self._shown)
        typed, choose = sentence.text, partial(self._writer.referent, sentence.text, before)
        text, referents = with_referents(typed, self._known.names, choose)
        sentence = Sentence(text, sentence.heading)
        statements, shown, attempt = self._attempt(sentence, before, Manner()) or self._by_clauses(sentence)
        if (named := self._with_others(sentence, statements)) and (outcome := self._attempt(named, before, Manner())):
            sentence, (statements, shown, attempt) = named, outcome
        for pronoun, name in referents.items():
            if statements and name in left_out(shown, self._known.names) and pronoun != "it":
                self.doubts.append(f'What does the plan have to do with "{pronoun}", in "{typed}"?')
        self._sources[len(self.passages)] = _Source(sentence, before, shown, attempt)
        self._shown.append(shown)
        # The same words can mean something else under a new heading, or once the goal has begun or ended.
        is_in_goal = statements[-1].form.is_goal if statements else self._is_in_goal
        if not statements or is_in_goal != self._is_in_goal or sentence.text.endswith((":", "：")):
            self._shapes.clear()
        self._is_in_goal = is_in_goal
        if not left_out(shown, self._known.names) and (shape := learn_shape(shown.sentence, shown.statements)):
            self._shapes[len(self.passages)] = shape
        return statements

    def _with_others(self, sentence: Sentence, statements: list[Statement]) -> Sentence | None:
        """Where "all but" was not read, the sentence with the others named."""
        known = self._known.names
        # Where all take part until a form exempts them, to name the others would leave the exception in.
        if not (names := excepted(sentence.text, known)) or any(map(exempts, self._folder.forms)):
            return None
        types = self._known.types_of(names[0])
        others = [name for name in known if self._known.types_of(name) & types and not mentioned(sentence.text, [name])]
        text = with_others_named(sentence.text, known, others)
        is_unread = not statements or overlooked(Passage(sentence.text, statements), known, others)
        return Sentence(text, sentence.heading) if is_unread and text != sentence.text else None

    def _by_clauses(self, sentence: Sentence) -> tuple[list[Statement], Passage, Attempt]:
        clauses, before, statements = split_clauses(sentence.text), list(self._shown), []
        for clause in clauses:
            outcome = self._attempt(Sentence(clause, sentence.heading), before, Manner()) if len(clauses) > 1 else None
            if outcome is None:
                self.doubts.append(f'Could you say this in shorter sentences? "{sentence.text[:200]}"')
                break
            statements += outcome[0]
            before.append(outcome[1])
        return statements, before[-1] if statements else Passage(sentence.text[:200]), Attempt()

    def _attempt(
        self, sentence: Sentence, before: Sequence[Passage], manner: Manner
    ) -> tuple[list[Statement], Passage, Attempt] | None:
        """The statements, and the passage as the model saw it. A list is shown whole only if its short view fails."""
        if not manner.note and (unlisted := roll_call(sentence.text, self._folder.forms)[1]) != sentence.text:
            # Code has read the lists, and the model would make up others in their place.
            is_bare = len(words_of(unlisted)) <= _BARE_WORDS and not left_out(Passage(unlisted), self._known.names)
            closed = self._folder.forms if is_bare else [form for form, _ in listing_forms(self._folder.forms)]
            manner = replace(manner, without=(*manner.without, *closed))
        for shown, restore in self._views(sentence, keeps_lists=bool(manner.note)):
            if len(shown) > _MAX_SENTENCE_CHARACTERS:
                return None
            attempt = self._writer.write(shown, sentence.heading, before, self._known.names, manner)
            if attempt and (statements := restore(attempt.statements)) is not None:
                return statements, Passage(shown, attempt.statements), attempt
        return None

    def _views(self, sentence: Sentence, keeps_lists: bool = False) -> list[tuple[str, _Restore]]:
        """Ways to show the sentence, the shortest first, each with the way back from its statements."""
        text = with_both_named(with_spaces(sentence.text, self._known.names), self._known.names)
        text = spell_out(text, self._writer.has_times)
        # A sentence that ends in a semicolon would seem to go on.
        text = re.sub(r";$", ".", text)
        listed, unlisted = roll_call(text, self._folder.forms)
        text = text if keeps_lists else unlisted
        text, periods = shorten_periods(text) if self._writer.has_times else (text, {})
        text, lengths = durations_in_digits(text) if self._writer.has_times else (text, {})

        def whole(statements: list[Statement]) -> list[Statement]:
            restored = [each.with_words({}, _lengthened(each, periods) | lengths) for each in statements]
            restored = [*self._first_listings(listed, sentence, restored), *restored]
            # A statement with a role speaks of the whole schedule, wherever it stands.
            return on_day_of(sentence.heading, restored, list(self._folder.roles)) if sentence.heading else restored

        def unfolded(statements: list[Statement]) -> list[Statement] | None:
            return None if (claims := folded.unfold(statements)) is None else whole(claims)

        folded = fold(text)
        return [(folded.sentence, unfolded), (text, whole)] if folded.lists else [(text, whole)]

    def _first_listings(self, listed: list[Statement], sentence: Sentence, said: list[Statement]) -> list[Statement]:
        """One statement for each form, with the names that no other sentence or statement lists there."""
        names: dict[Form, list[str]] = {}
        for form, name in dict.fromkeys((each.form, name) for each in listed for name in each.names()):
            is_first = self._listed_in.setdefault((form.name, name), sentence.text) == sentence.text
            if is_first and not is_implied(form, name, said) and not self._is_other(name, form):
                names.setdefault(form, []).append(name)
        return [listing(form, its_names) for form, its_names in names.items()]

    def _is_other(self, name: str, form: Form) -> bool:
        """In "the van p7 travels in", p7 stays the parcel that it was."""
        types = self._known.types_of(name)
        return bool(types) and not any(self._folder.are_related(each, form.slots[0].types[0]) for each in types)

    def _trim(self) -> None:
        if len(write_readback(self._shown).encode()) > _MAX_SHOWN_BYTES:
            while len(write_readback(self._shown).encode()) > _MAX_SHOWN_BYTES // 2:
                del self._shown[0]


def _lengthened(statement: Statement, periods: dict[str, str]) -> dict[str, str]:
    values = {words: words for slot, words in statement.filled() if slot.value_kind == "period"}
    for short, whole in periods.items():
        values = {words: text.replace(short, whole, 1) for words, text in values.items()}
    return values
