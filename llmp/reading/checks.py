"""Hold a reading against its text. A check reports what it finds, and never changes the reading."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement
from llmp.domain.values import TIME_KINDS, VALUE_KINDS
from llmp.language.clauses import split_clauses
from llmp.language.lexicons import LEXICON
from llmp.language.numbers import whole_number
from llmp.language.ranges import spell_out
from llmp.language.words import WORD, fold, has_any, is_retraction, mentioned, name_key, words_of
from llmp.reading.claims import Claim, Finding, Part, Reading, Span, Unread
from llmp.reading.coverage import Names, unexplained
from llmp.reading.fitting import is_plain_fact
from llmp.reading.matching import Filler, Word, fillers_of, match, stems
from llmp.reading.values import stated_times, value_spans
from llmp.reading.vocabulary import Vocabulary

_NUMBERS = re.compile(r"\d+")
_PHRASE = 5


def clauses_of(reading: Reading, span: Span, has_times: bool) -> list[Span]:
    text = reading.words(span)
    values = [*value_spans(text, "period"), *stated_times(text)] if has_times else []
    return [(span[0] + start, span[0] + end) for start, end in split_clauses(text, values)]


def check_strong(
    reading: Reading, indices: Sequence[int], folder: DomainFolder, given: Sequence[Statement] = ()
) -> Iterator[Finding]:
    """Every sentence is used or set aside, and every name and value is in the text or was worked out from it."""
    text = "\n".join([reading.text, *map(str, _before(reading, indices, given))])
    words = {*stems(spell_out(text, False)), *stems(" ".join([*folder.pddl.types, *folder.kinds]))}
    numbers = {int(each[:18]) for each in _NUMBERS.findall(text)} | {whole_number(w) for w in WORD.findall(text)}

    def is_grounded(filler: Filler) -> bool:
        if not (kind := filler.slot.value_kind):
            own = stems(filler.words)
            telling = [each for each in own if not each.isdigit()] or own
            is_speaker = fold(filler.words) in LEXICON.speaker
            return is_speaker or not words.isdisjoint(telling) or name_key(filler.words) in name_key(text)
        if numbers.issuperset(int(each[:18]) for each in _NUMBERS.findall(filler.words) if int(each[:18])):
            return True
        find, parse = VALUE_KINDS[kind].find, VALUE_KINDS[kind].parse
        return any(parse(text[start:end]) == parse(filler.words) for start, end in find(text))

    for index in indices:
        part = reading.parts[index]
        if not part.claims and not part.unread and part.span:
            feedback = f"Sentence {index + 1} has neither a statement nor a reason for having none."
            yield Finding(index, _left_out(part.sentence), feedback, (Unread(part.span, "unknown"),))
        for claim in part.claims:
            for filler in fillers_of([claim.statement]):
                is_copied = filler.slot.value_kind in (None, "count", "decimal", *TIME_KINDS)
                if is_copied and filler.words not in claim.worked_out and not is_grounded(filler):
                    feedback = f'"{filler.words}", in "{claim.statement}", is neither in the text nor under worked_out.'
                    yield Finding(index, _meant(part.sentence, claim), feedback)


def check_inexpressible(reading: Reading, indices: Sequence[int]) -> Iterator[Finding]:
    for index in indices:
        for each in reading.parts[index].unread:
            if each.reason == "inexpressible":
                question = f'This domain has no way to say "{reading.words(each.span)}". Can the task do without it?'
                yield Finding(index, question, blocks=True)
            elif each.reason == "unknown":
                question = f'What does "{reading.words(each.span)}" mean here? Say yes to do without it.'
                yield Finding(index, question, blocks=True)


def check_small(
    reading: Reading, indices: Sequence[int], vocabulary: Vocabulary, given: Sequence[Statement] = ()
) -> Iterator[Finding]:
    """Every word is explained, and every name and value stands in its clause or can only be one from before."""
    said = _before(reading, indices, given)
    names, earlier, forms_of = Names([*given, *reading.statements]), Names(said), _forms_of(reading.statements)
    things = [name for name in forms_of if fold(name) not in LEXICON.speaker]
    has_wished, lead = any(each.form.is_goal for each in said), ""
    by_span = defaultdict(list)
    for claim in (claim for index in indices for claim in reading.parts[index].claims):
        for span in claim.spans:
            by_span[span].append(claim.statement)
    for index in indices:
        part = reading.parts[index]
        if unread := list(_unread(reading, part, by_span, vocabulary, names)):
            phrases = [reading.words(span) for span in unread]
            question = _left_out(part.sentence, '", "'.join(phrases) if part.claims else "")
            matters = any(map(_may_be_rule, phrases)) or (not part.claims and _speaks_of(part.sentence, things))
            blocks = matters and part.sentence[-1] not in "?？"
            yield Finding(index, question, unread=tuple(Unread(span, "unknown") for span in unread), blocks=blocks)
        sentence = f"{reading.words(part.heading) if part.heading else ''} {part.sentence}"
        before, doubted = Names(), list[Claim]()
        for claim in part.claims:
            text = spell_out(" ".join(map(reading.words, claim.spans)), vocabulary.has_times)
            form = claim.statement.form
            is_open = form in vocabulary.open_forms(sentence) or form not in vocabulary.forms
            # Taken for the first goal, "Oak is on Elm" would hide a clash with where Oak was said to be.
            is_unwished = form.is_goal and not has_wished and is_plain_fact(text, f"{lead} {sentence}")
            if is_unwished or not (is_open and _is_grounded(claim, text, sentence, before, earlier, vocabulary)):
                doubted.append(claim)
            before.add([claim.statement])
            has_wished |= form.is_goal
        if doubted:
            yield Finding(index, _meant(part.sentence, *doubted))
        for shared, other in _unshared(part, forms_of, names):
            yield Finding(index, f'Can the plan do without "{shared}" for "{other}", in "{part.sentence}"?')
        earlier.add(part.statements)
        lead = "" if part.claims else part.sentence


def _unread(
    reading: Reading, part: Part, by_span: Mapping[Span, list[Statement]], vocabulary: Vocabulary, names: Names
) -> Iterator[Span]:
    assert part.span
    is_whole = any(claim.spans[0] == part.span for claim in part.claims)
    for span in [part.span] if is_whole else clauses_of(reading, part.span, vocabulary.has_times):
        clause = spell_out(typed := reading.words(span), vocabulary.has_times)
        statements = by_span.get(span) or ([] if part.claims else by_span.get(part.span, []))
        if left := unexplained(clause, statements, vocabulary, names):
            yield from _runs(left, clause, span[0]) if statements and clause == typed else [span]


def _unshared(part: Part, forms_of: Mapping[str, set[Form]], names: Names) -> Iterator[tuple[str, str]]:
    """In "Ben does the priming (20 min), and the gloss (25 min)", the name in front may go with both tasks."""
    front, *others = mentioned(part.sentence, [name for each in part.statements for name in each.names()]) or [""]
    links = {name: each.form for each in part.statements if front in each.names() for name in each.names()}
    first = next((name for name in others if name in links), None)
    if first and names.types_of(first).isdisjoint(names.types_of(front)):
        here = _forms_of(part.statements)
        for other in others[others.index(first) :]:
            is_parallel = names.types_of(other) == names.types_of(first) and here[other] & here[first]
            if is_parallel and other not in links and links[first] not in forms_of[other]:
                yield front, other


def _forms_of(statements: Sequence[Statement]) -> dict[str, set[Form]]:
    forms = defaultdict(set)
    for each in statements:
        for name in each.names():
            forms[name].add(each.form)
    return forms


def _speaks_of(sentence: str, things: Sequence[str]) -> bool:
    """Whether it is about the task's own things. Such a sentence changes the plan more often than not."""
    is_about = has_any(sentence, LEXICON.pronouns) or bool(mentioned(sentence, things))
    return is_about and len(words_of(sentence)) >= _PHRASE


def _may_be_rule(words: str) -> bool:
    """A phrase on what has to happen, or one that takes something back. A plan without it is not worth showing."""
    said = [*map(fold, WORD.findall(words)), ""]
    # "Would have" and "must have" speak of the past.
    is_modal = any(word in LEXICON.modals and after not in LEXICON.perfects for word, after in pairwise(said))
    return len(said) > _PHRASE and (is_modal or is_retraction(words))


def _is_grounded(claim: Claim, text: str, sentence: str, before: Names, earlier: Names, vocabulary: Vocabulary) -> bool:
    """A slot may be filled from earlier in the sentence, or with the only thing of its type that a pronoun can mean."""
    statement, lacking = claim.statement, match(text, [claim.statement]).lacking
    taught = {stem for word in vocabulary.kinds | vocabulary.words_for([statement], False) for stem in stems(word)}
    for (_, slot, words), missing in lacking.items():
        if slot.value_kind:
            return False
        is_partly_there = len(missing) < len(stems(words)) and not any(map(str.isdigit, "".join(missing)))
        if is_partly_there and set(missing) <= {*taught, *stems(sentence)}:
            continue
        is_wholly_borrowed = all(Filler(statement, slot, each) in lacking for each in statement.fillers[slot.name])
        is_all = sorted(earlier.of_type(slot.types[0])) == sorted(statement.fillers[slot.name])
        is_only_one = is_all and has_any(
            text, LEXICON.plurals if statement.fillers[slot.name][1:] else LEXICON.pronouns
        )
        is_near = bool(before.types_of(words)) or set(stems(words)) <= {*stems(sentence), *vocabulary.kinds}
        if not (is_wholly_borrowed and (is_near or is_only_one)):
            return False
    return claim.chance > 0


def _before(reading: Reading, indices: Sequence[int], given: Sequence[Statement]) -> list[Statement]:
    return [*given, *(each for part in reading.parts[: indices[0]] for each in part.statements)]


def _runs(words: Sequence[Word], clause: str, offset: int) -> list[Span]:
    """Words with little between them are shown as one phrase."""
    cuts = [at for at, (one, other) in enumerate(pairwise(words), 1) if len(clause[one.end : other.start].split()) > 2]
    return [(offset + words[a].start, offset + words[b - 1].end) for a, b in pairwise([0, *cuts, len(words)])]


def _left_out(sentence: str, words: str = "") -> str:
    if words:
        return f'Can the plan do without "{words}", in "{sentence}"?'
    return f'Can the plan do without "{sentence}"?'


def _meant(sentence: str, *claims: Claim) -> str:
    said = "; ".join(str(each.statement) for each in claims)
    return f'Does "{sentence}" mean "{said}"?'
