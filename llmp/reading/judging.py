"""Decide whether a line that a small model wrote belongs to its sentence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from llmp.domain.forms import Statement
from llmp.domain.statements import Passage
from llmp.language.words import mentioned, name_key, name_runs, name_words
from llmp.reading.evidence import Evidence
from llmp.reading.guards import borrowed, names_in, points_elsewhere
from llmp.reading.moods import says_it_stays

# A line with a token less likely than this was bent by the grammar: the model wanted to write something else.
BENT = 0.01
# What a line needs that takes some of its names from earlier sentences, and one that takes all.
PLAUSIBLE, _CERTAIN = 0.05, 0.5
# A line that uses nothing new of the sentence needs a model that is this sure of it.
_SURE = 0.35


@dataclass
class Attempt:
    """`chances` holds, for each statement, the probability of its least likely token."""

    statements: list[Statement] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    hunches: dict[Statement, float] = field(default_factory=dict)

    def add(self, statement: Statement, chance: float, is_hunch: bool) -> None:
        self.statements.append(statement)
        self.chances.append(chance)
        if is_hunch:
            self.hunches[statement] = chance

    def revise(self, change: Callable[[Statement], Statement | None]) -> None:
        """In place, as others hold these lists."""
        kept = [
            (new, chance) for old, chance in zip(self.statements, self.chances, strict=True) if (new := change(old))
        ]
        self.statements[:], self.chances[:] = [each for each, _ in kept], [chance for _, chance in kept]

    def without_echoes(self, sentence: str) -> "Attempt":
        """A sentence rarely says that a thing is where it is wanted. The model has then read its goal twice."""
        goals = {_claim(each)[1:] for each in self.statements if each.form.is_goal and len(each.names()) > 1}
        kept = Attempt(hunches=self.hunches)
        for statement, chance in zip(self.statements, self.chances, strict=True):
            places = [name for name in statement.names() if len(re.findall(re.escape(name), sentence)) < 2]
            is_echo = not statement.form.is_goal and _claim(statement)[1:] in goals and places == statement.names()
            if not is_echo or says_it_stays(sentence):
                kept.add(statement, chance, is_hunch=False)
        return kept


class Judge:
    """`context` has the words that names may be made of."""

    def __init__(self, sentence: str, context: str, evidence: Evidence, before: Sequence[Passage]) -> None:
        self._sentence, self._context, self._evidence = sentence, context, evidence
        self._earlier = {_claim(statement) for each in before for statement in each.statements}

    def accepts(
        self, statement: Statement, chance: float, kept: Sequence[Statement], missing: Sequence[str], is_owed: bool
    ) -> bool:
        """`is_owed` says that words of the sentence called for a line in this form."""
        is_fresh = self._evidence.is_fresh(statement)
        # A fact in other words does no harm, and refusing it would cut off what the model has yet to write.
        said = [each for each in kept if each.template == statement.template or not missing]
        if _claim(statement) in {*map(_claim, said), *(() if is_fresh else self._earlier)} or _is_circular(statement):
            return False
        is_called_for = _is_called_for(statement, missing, f"{self._context} {self._sentence}")
        is_in_sentence = all(mentioned(self._sentence, [name]) for name in statement.names())
        is_in_sentence &= len(statement.names()) <= len(statement.form.slots) or _is_listed(statement, self._sentence)
        if chance < BENT and not is_called_for and not (is_owed and statement.form.signs and is_in_sentence):
            return False
        outside = borrowed(statement, self._sentence)
        # "The crockery goes to the den" speaks of several things that it does not name.
        goes_on = (
            any(outside) and kept and (kept[-1].form, borrowed(kept[-1], self._sentence)) == (statement.form, outside)
        )
        # The less of a statement is in the sentence, the surer the model has to be. It makes things up after a heading.
        if outside and all(outside):
            is_grounded = points_elsewhere(self._sentence, plainly=len(outside) > 1) and chance >= _CERTAIN
        elif any(outside) and not is_fresh:
            is_grounded = (
                chance >= PLAUSIBLE if points_elsewhere(self._sentence) else bool(goes_on) and chance >= _CERTAIN
            )
        else:
            is_grounded = not any(outside) or is_called_for or chance >= PLAUSIBLE
        return is_grounded and (is_fresh or is_owed or not kept or chance >= (_SURE / 2 if goes_on else _SURE))

    def is_hunch(self, statement: Statement, chance: float, is_owed: bool) -> bool:
        is_borrowed = any(borrowed(statement, self._sentence))
        if chance < 2 * BENT and not is_owed and not any(slot.value_kind for slot in statement.form.slots):
            return True
        return not (is_owed or self._evidence.is_fresh(statement)) or (is_borrowed and chance < _CERTAIN)


def is_made_up(statement: Statement, so_far: Passage) -> bool:
    """For a line that the model was urged to write: it needs a new name, and one that stands in the sentence."""
    names, used = statement.names(), set(map(name_key, names_in([so_far])))
    if names and (not mentioned(so_far.sentence, names) or used.issuperset(map(name_key, names))):
        return True
    return any(borrowed(statement, so_far.sentence)) and not points_elsewhere(so_far.sentence, plainly=True)


def _claim(statement: Statement) -> tuple[str, ...]:
    return (statement.form.name, *(name_key(words) for _, words in statement.filled()))


def _is_listed(statement: Statement, sentence: str) -> bool:
    """Whether the sentence lists just these names, in this order."""
    return statement.names() in map(list, name_runs(sentence, statement.names()))


def _is_circular(statement: Statement) -> bool:
    """As "the hall is in the hall" is."""
    slots = [slot for slot in statement.template.slots if not slot.value_kind]
    groups = [frozenset(map(name_key, statement.fillers[slot.name])) for slot in slots]
    return len(groups) == 2 and groups[0] == groups[1] and len(groups[0]) == 1 and len(statement.template.slots) == 2


def _is_called_for(statement: Statement, missing: Sequence[str], text: str) -> bool:
    """A bent line stays only if it takes up a value that was left over, and strings no stray words into a name."""
    values = {word for slot, words in statement.filled() if slot.value_kind for word in name_words(words)}
    takes_up = any(values & set(name_words(each)) for each in missing)
    text = re.sub(r"\b(?:the|a|an|my|our) ", "", text)
    return takes_up and all(mentioned(text, [name]) for name in statement.names())
