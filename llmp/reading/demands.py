"""Words that lay down a rule, and the forms that are able to state one of that kind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from llmp.domain.forms import Form
from llmp.domain.statements import Passage
from llmp.language.words import mentioned

_CLAUSE_BREAK = re.compile(r"[,;:，；：()]|\b(?:but|since|because|while|so)\b", re.IGNORECASE)
_DENIAL = (
    r"\b(?:not|never|cannot|avoid\w*|forbidden|banned|prohibited|off.limits|locked|blocked|(?:keep|stay)\w* (?:\w+ )"
    r"{0,4}(?:out|away|apart|off))\b|n't\b|不能|不要|不可|不得|不许|禁止"
)
_LIMIT = r"\b(?:at most|no more than|maximum|limit\w*|at a time)\b|最多"
_ORDER = r"\b(?:before|until|only after|prior to|ahead of)\b|之前|才能|才可"
_CONDITION = r"\b(?:unless|whenever|only if|provided that|as long as)\b|除非"
_THE_REST = re.compile(
    r"\b(?:every(?:thing|one)? (?:other|else)|the rest|all (?:the )?(?:others?|remaining))\b|其余|其他", re.IGNORECASE
)
_TURNED_ROUND = re.compile(
    r"\b(?:revers\w+|invert\w*|upside.down|opposite order|other way (?:a?round|up))\b|[颠反]倒|[倒反]过来|[倒逆]序",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Demand:
    """`marks` finds the rule in a sentence. A form can state it if it has one of the `words` or `values`."""

    marks: str
    words: str
    values: Collection[str] = ()

    def is_met_by(self, form: Form) -> bool:
        words = " ".join([form.hint, *(cue for cue in form.cues if cue[:1] != "!"), *map(str, form.templates)])
        has_value = any(slot.value_kind in self.values for slot in form.slots)
        return has_value or bool(re.search(self.words, words, re.IGNORECASE))


_TIMES = ("time", "moment", "period")
_ANY_VALUE = (*_TIMES, "count", "duration", "unit")
_DEMANDS = (
    Demand(_DENIAL, rf"{_DENIAL}|\b(?:no|nothing|only|but|one way)\b", _ANY_VALUE),
    Demand(_LIMIT, rf"{_LIMIT}|\b(?:can|needs?|either)\b", _ANY_VALUE),
    Demand(_ORDER, rf"{_ORDER}|\b(?:after|order)\b", _TIMES),
    Demand(_CONDITION, _CONDITION),
)


def sounds_like_a_rule(sentence: str) -> bool:
    return any(re.search(demand.marks, sentence, re.IGNORECASE) for demand in _DEMANDS)


def unmet(passage: Passage, known: Collection[str]) -> Iterator[tuple[str, Demand]]:
    """Clauses that forbid, limit or order something named, where no statement of the sentence can do that."""
    for clause in _CLAUSE_BREAK.split(passage.sentence):
        # Chinese leaves out a subject that the clause before has named.
        if mentioned(clause if clause.isascii() else passage.sentence, known) or re.search(r"\d", clause):
            for demand in _DEMANDS:
                is_met = any(demand.is_met_by(each.form) for each in passage.statements)
                if re.search(demand.marks, clause, re.IGNORECASE) and not is_met:
                    yield clause.strip(" .。"), demand


def speaks_of_all(form: Form) -> bool:
    return bool(re.search(r"\b(?:every\w*|all)\b", str(form.templates[0])))


def turning_round(sentence: str) -> str | None:
    """Words such as "in reverse", which give a goal to things that the sentence need not name."""
    return found[0] if (found := _TURNED_ROUND.search(sentence)) else None


def unread_rest(passage: Passage) -> str | None:
    """Words such as "all the others", if the statements have only the things that the sentence names."""
    found = _THE_REST.search(passage.sentence)
    subjects = [name for each in passage.statements for name in each.names()]
    is_read = any(speaks_of_all(each.form) for each in passage.statements) or any(
        not mentioned(passage.sentence, [name]) for name in subjects
    )
    return found[0] if found and not is_read else None
