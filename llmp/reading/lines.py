"""Have a small model write a clause's statements a line at a time. Code says when the clause is finished.

The model goes on with a read-back: `# clause`, its statements, the next `# clause`. That spares each clause the dozen
tokens of a chat turn, and lets the engine reuse all that came before.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, list_forms
from llmp.domain.statements import Passage, parse_statement, write_readback
from llmp.language.lexicons import LEXICON
from llmp.language.words import has_any, is_retraction, singular
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.prompts import prompt
from llmp.reading.completing import completions
from llmp.reading.coverage import Names, is_label, unexplained
from llmp.reading.fitting import (
    contradicts,
    has_type_conflict,
    is_void,
    refitted,
    twins,
    with_known_names,
    with_near_referent,
)
from llmp.reading.grammar import choice_grammar, line_grammar
from llmp.reading.matching import Word, match
from llmp.reading.values import durations_in_digits, offered_values, shorten_periods, stated_times
from llmp.reading.vocabulary import Vocabulary, is_proper

_NEXT_TASK = Message("user", "Next task.")
_MAX_LINES, _MOST_OFFERED, _RECENT_NAMES, _THOUGHT_TOKENS = 60, 12, 200, 60
# A line with a token less likely than this was bent by the grammar: the model wanted to write something else.
_BENT, _UNSURE = 0.01, 0.1
# A clause with this many words that are no names, and that no example has, may be about something else.
_MOST_LEFT = 2
_NO_NAMES = LEXICON.neutral - {"a"}
_PLACED = re.compile(rf"\b(?:{'|'.join(sorted(LEXICON.directions))}) the $")


@dataclass(frozen=True)
class Context:
    """What the model sees before a clause: the read-back so far, and a `lead` of words that stated nothing.

    `near` are the names of the same sentence's earlier statements, those of the last one first.
    """

    shown: tuple[Passage, ...]
    said: Sequence[Statement]
    names: Names
    forms: Sequence[Form]
    near: Sequence[str] = ()
    lead: str = ""
    seed: int | None = None
    thinks: bool = False


@dataclass
class Lines:
    """`shown` is the clause with its statements as the model saw and wrote them."""

    shown: Passage
    statements: list[Statement] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)


class LineWriter:
    """`lessons` are worked examples for this task alone."""

    def __init__(self, folder: DomainFolder, vocabulary: Vocabulary, model: Model, lessons: Sequence[Passage]) -> None:
        self._folder, self._vocabulary, self._model = folder, vocabulary, model
        system = Message("system", prompt("stepwise", summary=folder.summary, forms=list_forms(vocabulary.forms)))
        self._prefix = (system, *(turn for example in folder.examples for turn in _turns(example)))
        self._lessons = _turns(lessons) if lessons else ()

    def write(self, clause: str, context: Context) -> Lines:
        """The model sees a long run of hours cut short, and lengths in digits. The user's words are put back after."""
        shown, periods = shorten_periods(clause) if self._vocabulary.has_times else (clause, {})
        shown, lengths = durations_in_digits(shown) if self._vocabulary.has_times else (shown, {})
        statements, chances = self._lines(shown, context)
        restored = [each.with_words({}, _lengthened(each, periods) | lengths) for each in statements]
        return Lines(Passage(_line(context.lead, shown), statements), restored, chances)

    def _lines(self, clause: str, context: Context) -> tuple[list[Statement], list[float]]:
        """The model writes freely while words are unexplained. Once it stops or slips, it chooses among completions.

        After a first line that is refused, it has one more try without that form.
        """
        opening = f"{write_readback(context.shown)}\n# {_line(context.lead, clause)}".strip() + "\n"
        if context.thinks:
            opening += "In plain words, this means:"
            opening += f"{self._complete(opening, _THOUGHT_TOKENS, 'root ::= [^#]+', context).text.rstrip()}\n"
        statements, chances, forms, is_free = list[Statement](), list[float](), context.forms, True
        while len(statements) < _MAX_LINES and (left := self._left(clause, statements, context)):
            if statements and (fitted := self._best_fit(clause, statements, context)) != statements:
                statements = fitted
                break
            text = opening + "".join(f"{each}\n" for each in statements)
            options = self._completions(clause, left, statements, context) if statements or not is_free else []
            if statements and not options and not self._owed(clause, left, context) and len(left) <= _MOST_LEFT:
                break
            statement, chance = options[0] if options else None, _UNSURE
            if (
                grammar := self._grammar(clause, statements, replace(context, forms=forms))
                if is_free
                else _choice_of(options)
            ):
                reply = self._complete(text, 30 + 2 * len(clause.encode()) // 3, grammar, context)
                statement = None if reply.cut_off else parse_statement(reply.text, context.forms)
                chance = 1.0 if reply.confidence is None else reply.confidence
                chance = chance if is_free else max(chance, _UNSURE)
            if statement and (kept := self._judged(statement, chance, clause, statements, context)):
                statements.append(kept)
                chances.append(chance)
            elif is_free and statement and forms is context.forms and not statements:
                forms = [form for form in forms if form != statement.form]
            elif is_free:
                is_free = False
            else:
                break
        return self._tidied(clause, self._best_fit(clause, statements, context), chances, context)

    def _tidied(
        self, clause: str, statements: list[Statement], chances: list[float], context: Context
    ) -> tuple[list[Statement], list[float]]:
        """Without the lines that no word calls for. One statement that explains the whole clause replaces a misfit."""
        lines, left = list(zip(statements, chances, strict=True)), set(self._left(clause, statements, context))
        for line in sorted(lines, key=lambda line: line[1]):
            others = [each for each in lines if each is not line]
            if others and left.issuperset(self._left(clause, [each for each, _ in others], context)):
                lines = others
        if statements and self._owed(clause, list(left), context):
            options = self._completions(clause, self._left(clause, [], context), [], context)
            if len(options) == 1 and not self._left(clause, options, context):
                return options, [_UNSURE]
        return [each for each, _ in lines], [chance for _, chance in lines]

    def _left(self, clause: str, statements: Sequence[Statement], context: Context) -> list[Word]:
        return unexplained(clause, statements, self._vocabulary, context.names)

    def _owed(self, clause: str, left: Sequence[Word], context: Context) -> list[Word]:
        """Those of the words that are surely names or times, as "shed" is in "from the shed"."""
        times, named = stated_times(clause) if self._vocabulary.has_times else [], context.names.among(left)
        return [
            word
            for word in left
            if word in named
            or is_label(word, clause)
            or is_proper(word, clause)
            or _touches(word, times)
            or (_PLACED.search(clause, 0, word.start) and singular(word.text) not in self._vocabulary.known)
        ]

    def _is_foreign(self, clause: str, left: Sequence[Word], context: Context) -> bool:
        others = set(left).difference(self._owed(clause, left, context))
        return sum(singular(word.text) not in self._vocabulary.known for word in others) >= _MOST_LEFT

    def _clashes(self, statements: Sequence[Statement], context: Context) -> bool:
        return has_type_conflict([*context.said, *statements], self._folder)

    def _best_fit(self, clause: str, statements: list[Statement], context: Context) -> list[Statement]:
        """A statement gives way to a sibling only if that leaves no word of the clause unexplained."""

        def fits(trial: list[Statement]) -> bool:
            clashes = (self._clashes(trial[:end], context) for end in range(1, len(trial) + 1))
            return not self._left(clause, trial, context) and not any(clashes)

        return next(filter(fits, chain([statements], refitted(statements, context.forms, self._folder))), statements)

    def _completions(self, clause: str, left: list[Word], kept: list[Statement], context: Context) -> list[Statement]:
        """Those that explain most. None may leave words that could make the clause mean something else.

        Each has to take up a name or a value, and one that borrows a name has to take up something that is surely one.
        """
        near = [name for each in (*kept, *context.said[-3:]) for name in each.names()]
        unused, owed, ranked = match(clause, kept).left, set(self._owed(clause, left, context)), []
        for each in completions(clause, left, unused, context.forms, near, context.names, self._vocabulary):
            found = match(clause, [*kept, each])
            taken = set(unused).difference(found.left)
            is_signalled = self._vocabulary.is_signalled(each.form, clause)
            leads_right = set(self._vocabulary.misled(match(clause, kept))) - set(self._vocabulary.misled(found))
            if not (taken or leads_right or (is_signalled and not each.template.slots)):
                continue
            is_unnamed = len(each.template.slots) < len(each.form.slots) and not is_signalled
            if (match(clause, [each]).lacking and owed.isdisjoint(taken)) or (is_unnamed and each.names() and kept):
                continue
            after = self._left(clause, [*kept, each], context)
            has_count = any(slot.value_kind == "count" for slot in each.form.slots)
            may_leave_words = not has_count and (kept or (len(each.names()) > 1 and not owed.isdisjoint(after)))
            if not (may_leave_words or is_signalled or owed.issuperset(after)):
                continue
            if set(after) < set(left) and not self._is_foreign(clause, after, context):
                alone, needs_key = self._left(clause, [each], context), each.form.name in self._vocabulary.keys
                ranked.append(((len(after), len(found.left), len(found.lacking), len(alone), needs_key), each))
        ranked = [
            (rank, each)
            for rank, each in sorted(ranked, key=lambda entry: entry[0])[: 4 * _MOST_OFFERED]
            if not contradicts(each, [*context.said, *kept]) and not self._clashes([*kept, each], context)
        ]
        return [each for rank, each in ranked if rank == ranked[0][0]][:_MOST_OFFERED]

    def _judged(
        self, statement: Statement, chance: float, clause: str, kept: list[Statement], context: Context
    ) -> Statement | None:
        """A line has to explain a word that was not explained before, and to use each name as one kind of thing."""
        statement = with_known_names(statement, clause, context.names, self._vocabulary)
        statement = with_near_referent(statement, clause, context.near, context.names)
        options = (statement, *twins(statement, context.forms, self._folder))
        fitting = [each for each in options if not self._clashes([*kept, each], context)]
        chosen = min(fitting, key=lambda each: len(self._vocabulary.misled(match(clause, [*kept, each]))), default=None)
        if not chosen or str(chosen) in map(str, kept) or is_void(chosen, clause, self._vocabulary.scenery):
            return None
        before, after = self._left(clause, kept, context), self._left(clause, [*kept, chosen], context)
        borrows = bool((found := match(clause, [chosen])).lacking)
        points_back = has_any(clause, LEXICON.pronouns | LEXICON.totals) or chosen.form.name in self._vocabulary.keys
        if borrows and found.left == match(clause, []).left and not points_back:
            return None
        if not is_retraction(clause) and contradicts(chosen, [*context.said, *kept] if borrows and kept else kept):
            return None
        is_bent = chance < (_UNSURE if borrows else _BENT)
        return (
            chosen if set(before) - set(after) and not (is_bent and self._is_foreign(clause, after, context)) else None
        )

    def _grammar(self, clause: str, kept: Sequence[Statement], context: Context) -> str | None:
        unused = match(clause, kept).left

        def values(form: Form, kind: str) -> list[str]:
            """A value has one meaning: once used, it is open only to the same form."""
            spans = offered_values(clause, kind, self._vocabulary.has_times)
            fresh = [clause[slice(*span)] for span in spans if any(_touches(word, [span]) for word in unused)]
            used = [words for each in kept if each.form == form for s, words in each.filled() if s.value_kind == kind]
            return fresh or used

        recent = [*(each.sentence for each in context.shown[-3:]), context.lead, clause]
        speaker = ["I"] if self._folder.speaker else []
        known = list(context.names.spellings.values())[-_RECENT_NAMES:]
        return line_grammar(context.forms, " ".join([*map(self._nameable, recent), *speaker, *known]), values)

    def _nameable(self, text: str) -> str:
        for start, end in stated_times(text) if self._vocabulary.has_times else ():
            text = text[:start] + "," * (end - start) + text[end:]
        # "The table" is scenery, and "the flat tyres" may be a name.
        scenery = {word for word in self._vocabulary.scenery if re.search(rf"\bthe {word}\b(?! [a-z]+s\b)", text)}
        return re.sub(r"\b[a-z]+\b", lambda word: "," if word[0] in _NO_NAMES or word[0] in scenery else word[0], text)

    def _complete(self, text: str, max_tokens: int, grammar: str, context: Context) -> Reply:
        messages = (*self._prefix, *self._lessons, _NEXT_TASK, Message("assistant", text))
        request = Request(messages=messages, max_tokens=max_tokens, grammar=grammar, fixed_messages=len(self._prefix))
        return self._model.complete(request.sampled(context.seed))


def _turns(example: Sequence[Passage]) -> tuple[Message, Message]:
    return _NEXT_TASK, Message("assistant", write_readback(example) + "\n")


def _choice_of(options: Sequence[Statement]) -> str | None:
    return choice_grammar(f"{each}\n" for each in options) if options[1:] else None


def _line(lead: str, clause: str) -> str:
    """A clause that ends in a comma would seem to go on."""
    return re.sub(r"[,;]$", ".", f"{lead} {clause}".strip())


def _touches(word: Word, spans: Sequence[tuple[int, int]]) -> bool:
    return any(word.start < end and start < word.end for start, end in spans)


def _lengthened(statement: Statement, periods: dict[str, str]) -> dict[str, str]:
    values = {words: words for slot, words in statement.filled() if slot.value_kind == "period"}
    for short, whole in periods.items():
        values = {words: text.replace(short, whole, 1) for words, text in values.items()}
    return values
