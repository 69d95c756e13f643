"""Read without a model what kind of thing a code is, as in "two vans, v1 and v2" or "at airport f3"."""

import re
from collections.abc import Iterator, Sequence

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.language.numbers import NUMBER

_CODE = r"[^\W\d_]+[-_]?\d[\w-]*"
_LIST = rf"(?P<codes>{_CODE}(?:(?:,? and |, ){_CODE})*)"
_LINK = r"(?P<mark>[:,]| are)?(?P<naming> (?:named|called|namely|specifically|label+ed|(?:\w+ed|known) as))?"
_COUNTED = re.compile(rf"\b(?:{NUMBER}|an?|several|some)(?: \w+)? $", re.IGNORECASE)
_EXISTS = re.compile(r"\b(?:there (?:are|is)|(?:we|i|you)(?: also)? have)\b", re.IGNORECASE)
_PLACES_IT = re.compile(r"\b(?:in|at|on|inside|to|for)\b", re.IGNORECASE)


def roll_call(sentence: str, forms: Sequence[Form]) -> tuple[list[Statement], str]:
    """Statements in forms such as `vans: {van+}`, and the sentence less the lists that only say what there is."""
    statements, cuts = [], set()
    for form, nouns in listing_forms(forms):
        for found in re.finditer(rf"(?<![\w-]){_LIST} (?:is|are) (?:\w+ed as |an? )?(?:{nouns})\b", sentence, re.I):
            statements.append(listing(form, re.findall(_CODE, found["codes"])))
        for found in re.finditer(rf"\b(?P<noun>{nouns}){_LINK} {_LIST}", sentence, re.IGNORECASE):
            if codes := _named_by(found, sentence):
                statements.append(listing(form, codes))
            if len(codes) > 1 and codes == re.findall(_CODE, found["codes"]) and _only_lists(sentence, found):
                cuts.add((found.end("noun"), found.end()))
    for start, end in sorted(cuts, reverse=True):
        sentence = sentence[:start] + sentence[end:]
    return statements, sentence


def listing(form: Form, names: Sequence[str]) -> Statement:
    """The statement of a form whose one slot is a list."""
    return Statement.plain(form, {form.slots[0].name: tuple(names)})


def without_listings(passage: Passage) -> Passage:
    """Where a sentence puts a code somewhere, listing its names does not take them up."""
    if not re.search(rf"\b(?:is|are) (?:\w+ ){{0,2}}(?:at|in) {_CODE}", passage.sentence):
        return passage
    lists = [form for form, _ in listing_forms([each.form for each in passage.statements])]
    return Passage(passage.sentence, [each for each in passage.statements if each.form not in lists])


def is_implied(form: Form, name: str, said: Sequence[Statement]) -> bool:
    """Whether listing the name would add nothing. It can only if the form says more than the type, as `airports` do."""
    kind = form.slots[0].types[0]
    is_only_a_type = _singular(form.templates[0].wordings[0][0].removesuffix(": ")) == kind
    return any(
        words == name and (each.form == form or (is_only_a_type and slot.types[0] == kind))
        for each in said
        for slot, words in each.filled()
    )


def _named_by(found: re.Match[str], sentence: str) -> list[str]:
    """In "at the airport, p1 is waiting", the noun names no code, and in "at airport f3, p1 is waiting" only one."""
    is_apposed = _COUNTED.search(sentence, 0, found.start()) and _ends_a_phrase(sentence, found)
    if found["mark"] and not found["naming"] and not is_apposed:
        return []
    head, _, tail = found["codes"].partition(" and ")
    codes = re.findall(_CODE, head) + re.findall(_CODE, tail)[:1]
    if _ends_a_phrase(sentence, found) and found["naming"] and found["noun"].endswith("s"):
        return re.findall(_CODE, found["codes"])
    stems = [re.sub(r"\d+", "", code) for code in codes]
    alike = codes[: next((index for index, stem in enumerate(stems) if stem != stems[0]), None)]
    return alike if found["noun"].endswith("s") or found["naming"] else alike[:1]


def _ends_a_phrase(sentence: str, found: re.Match[str]) -> bool:
    return sentence[found.end() : found.end() + 1] in ("", ".", ";", ",")


def _only_lists(sentence: str, found: re.Match[str]) -> bool:
    opening = _EXISTS.search(sentence, 0, found.start())
    return bool(
        opening
        and not re.search(_CODE, sentence[: opening.start()])
        and not _PLACES_IT.search(sentence, opening.end(), found.start())
        and re.match(r"[.;]|$|, and |, \w+ \w{3,}s\b", sentence[found.end() :])
    )


def listing_forms(forms: Sequence[Form]) -> Iterator[tuple[Form, str]]:
    """Each form that is a plural and a list, with a pattern for that noun."""
    for form in forms:
        opening, closing = form.templates[0].wordings[0], form.templates[0].literals[-1]
        plurals = [found[1] for wording in opening if (found := re.fullmatch(r"([a-z ]+s): ", wording))]
        if plurals and not closing and not form.is_goal and [slot.shape for slot in form.slots] == ["each"]:
            yield form, "|".join(f"{plural}|{_singular(plural)}" for plural in plurals)


def _singular(plural: str) -> str:
    return re.sub("ies$", "y", plural).removesuffix("s")
