"""List the statements that would explain what a small model left unread in a clause."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from llmp.domain.forms import Form, Slot, Statement, Template
from llmp.language.lexicons import LEXICON
from llmp.language.numbers import whole_number
from llmp.language.words import fold, is_plain_name, mentioned, singular
from llmp.reading.coverage import Names, is_label
from llmp.reading.matching import Word, match, stems, words_in
from llmp.reading.values import offered_values
from llmp.reading.vocabulary import MARKED, NEUTRAL, Vocabulary, is_proper

_MOST_TRIED, _MOST_NAME_WORDS = 200, 3
_PLACES = LEXICON.directions | {"in", "at"}
_OPENERS = LEXICON.articles | _PLACES | {"my", "our"}


def completions(
    clause: str,
    left: Sequence[Word],
    unused: Sequence[Word],
    forms: Sequence[Form],
    near: Sequence[str],
    names: Names,
    vocabulary: Vocabulary,
) -> Iterator[Statement]:
    """Made of the words that are `left`, and of the names `near` by. A new name has to stand as examples show it.

    Values come from the `unused` words, which no slot holds yet.
    """
    named = names.among(left)
    keys = {key for word in named for key in stems(word.text)}
    known = [name for name in mentioned(clause, names.spellings.values()) if keys.intersection(stems(name))]
    new = _new_names(clause, [word for word in left if word not in named], vocabulary, names)
    new = [name for name in new if not mentioned(name, known)]
    labels = [name for name in new if not name.islower() and not any(name != each and name in each for each in new)]

    def options(form: Form, slot: Slot) -> list[tuple[str, ...]]:
        if slot.value_kind:
            spans = offered_values(clause, slot.value_kind, vocabulary.has_times)
            return [(clause[a:b],) for a, b in spans if any(a < word.end and word.start < b for word in unused)]
        fitting = [name for name in dict.fromkeys([*known, *new, *near]) if slot.shape != "ordered"]
        alike = [name for name in dict.fromkeys(near) if slot.types[0] in names.types_of(name)]
        lists = [each for each in ([*known, *labels], known, alike) if slot.shape != "one" and len(each) > 1]
        return [*map(tuple, lists), *((name,) for name in fitting)]

    for form in forms:
        for template in form.templates:
            for chosen in islice(product(*(options(form, slot) for slot in template.slots)), _MOST_TRIED):
                statement = _filled(form, template, chosen)
                is_distinct = not any(mentioned(one, [other]) for one, other in permutations(statement.names()[:4], 2))
                if is_distinct and _stands_as_shown(statement, clause, new, vocabulary):
                    yield statement


def _filled(form: Form, template: Template, fillers: Sequence[tuple[str, ...]]) -> Statement:
    literals = tuple(wordings[0] for wordings in template.wordings)
    return Statement(form, template, literals, dict(zip((slot.name for slot in template.slots), fillers, strict=True)))


def _stands_as_shown(statement: Statement, clause: str, new: Sequence[str], vocabulary: Vocabulary) -> bool:
    if set(new).isdisjoint(statement.names()):
        return True
    # Only a value, a preposition or a word that points to the form shows that plain words are names.
    links = match(clause, [statement]).links
    has_value = any(slot.value_kind for slot in statement.form.slots)
    is_placed = statement.form.name in vocabulary.keys or any(fold(link.text) in _PLACES for link, _ in links)
    if not (has_value or is_placed) and any(name.islower() and name in new for name in statement.names()):
        return False
    return all(
        fold(link.text) in vocabulary.links[statement.form.name, filler.slot.name]
        for link, (filler, *_) in links
        if filler.words in new and fold(link.text) in _PLACES
    )


def _new_names(clause: str, left: Sequence[Word], vocabulary: Vocabulary, known: Names) -> list[str]:
    """A few words that begin with a label or a capital, or after a word such as "the"."""
    words, names = words_in(clause), []
    nouns = vocabulary.kinds | {singular(name.split()[-1]) for name in known.spellings.values()}
    for at, first in enumerate(words):
        is_opened = at > 0 and fold(words[at - 1].text) in _OPENERS - {"to"}
        if whole_number(first.text) is not None or not (
            is_opened or is_proper(first, clause) or is_label(first, clause)
        ):
            continue
        for end in range(at + 1, min(at + _MOST_NAME_WORDS, len(words)) + 1):
            name, last = clause[first.start : words[end - 1].end], singular(words[end - 1].text)
            if not is_plain_name(name) or last in MARKED or (last in NEUTRAL and name != "A"):
                break
            if end > at + 2 and singular(words[end - 2].text) in vocabulary.stated - vocabulary.kinds:
                break
            is_taught = last in vocabulary.stated and last not in nouns and not (is_opened and end == at + 1)
            if (
                not is_taught
                and not (name[:2] == "A " and name[2:].islower())
                and any(word in left for word in words[at:end])
            ):
                names.append(name)
    return names
