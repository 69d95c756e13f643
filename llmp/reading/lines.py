"""Have a small model write a clause's statements a line at a time. Code says when the clause is finished.

The model goes on with a read-back: `# clause`, its statements, the next `# clause`. That spares each clause the dozen
tokens of a chat turn, and lets the engine reuse all that came before.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, list_forms
from llmp.domain.statements import Passage, parse_statement, write_readback
from llmp.language.lexicons import LEXICON
from llmp.language.words import has_any, is_retraction, singular
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.prompts import prompt
from llmp.reading.coverage import Names, owed, unexplained
from llmp.reading.fitting import (
    contradicts,
    has_type_conflict,
    is_void,
    refitted,
    twins,
    with_known_names,
    with_near_referent,
)
from llmp.reading.grammar import line_grammar
from llmp.reading.matching import Word, match
from llmp.reading.values import durations_in_digits, offered_values, shorten_periods, stated_times
from llmp.reading.vocabulary import Vocabulary

_NEXT_TASK = Message("user", "Next task.")
_MAX_LINES, _RECENT_NAMES, _THOUGHT_TOKENS = 60, 200, 60
# A line with a token less likely than this was bent by the grammar: the model wanted to write something else.
_BENT, _UNSURE = 0.01, 0.1
# A clause with this many words that are no names, and that no example has, may be about something else.
_MOST_LEFT = 2
_NO_NAMES = LEXICON.neutral - {"a"}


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
        """The model writes while words are unexplained. After a first line that is refused, it has one more try."""
        opening = f"{write_readback(context.shown)}\n# {_line(context.lead, clause)}".strip() + "\n"
        if context.thinks:
            opening += "In plain words, this means:"
            opening += f"{self._complete(opening, _THOUGHT_TOKENS, 'root ::= [^#]+', context).text.rstrip()}\n"
        statements, chances, forms = list[Statement](), list[float](), context.forms
        while len(statements) < _MAX_LINES and (left := self._left(clause, statements, context)):
            if statements and (fitted := self._best_fit(clause, statements, context)) != statements:
                return fitted, chances
            if statements and len(left) <= _MOST_LEFT and not owed(clause, left, self._vocabulary, context.names):
                break
            if not (grammar := self._grammar(clause, statements, replace(context, forms=forms))):
                break
            text = opening + "".join(f"{each}\n" for each in statements)
            reply = self._complete(text, 30 + 2 * len(clause.encode()) // 3, grammar, context)
            statement = None if reply.cut_off else parse_statement(reply.text, context.forms)
            chance = 1.0 if reply.confidence is None else reply.confidence
            if statement and (kept := self._judged(statement, chance, clause, statements, context)):
                statements.append(kept)
                chances.append(chance)
            elif statement and forms is context.forms and not statements:
                forms = [form for form in forms if form != statement.form]
            else:
                break
        return statements, chances

    def _left(self, clause: str, statements: Sequence[Statement], context: Context) -> list[Word]:
        return unexplained(clause, statements, self._vocabulary, context.names)

    def _is_foreign(self, clause: str, left: Sequence[Word], context: Context) -> bool:
        others = set(left).difference(owed(clause, left, self._vocabulary, context.names))
        return sum(singular(word.text) not in self._vocabulary.known for word in others) >= _MOST_LEFT

    def _clashes(self, statements: Sequence[Statement], context: Context) -> bool:
        return has_type_conflict([*context.said, *statements], self._folder)

    def _best_fit(self, clause: str, statements: list[Statement], context: Context) -> list[Statement]:
        """A statement gives way to a sibling only if that leaves no word of the clause unexplained."""

        def fits(trial: list[Statement]) -> bool:
            clashes = (self._clashes(trial[:end], context) for end in range(1, len(trial) + 1))
            return not self._left(clause, trial, context) and not any(clashes)

        return next(filter(fits, refitted(statements, context.forms, self._folder)), statements)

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
            spans = offered_values(clause, kind, self._vocabulary.has_times, self._vocabulary.counted)
            fresh = [clause[slice(*span)] for span in spans if any(word.touches([span]) for word in unused)]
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


def _line(lead: str, clause: str) -> str:
    """A clause that ends in a comma would seem to go on."""
    return re.sub(r"[,;]$", ".", f"{lead} {clause}".strip())


def _lengthened(statement: Statement, periods: dict[str, str]) -> dict[str, str]:
    values = {words: words for slot, words in statement.filled() if slot.value_kind == "period"}
    for short, whole in periods.items():
        values = {words: text.replace(short, whole, 1) for words, text in values.items()}
    return values
