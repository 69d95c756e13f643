"""What a domain's forms and worked examples teach about words: which belong with which statements."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage, parse_readback
from llmp.domain.values import TIME_KINDS
from llmp.errors import InputError
from llmp.language.lexicons import LEXICON
from llmp.language.words import fold, has_any, singular
from llmp.reading.frames import Frame, learn_frames, worded
from llmp.reading.matching import Filler, Match, Word, match, words_in

PROPER_NAME = "<name>"
NEUTRAL, MARKED, PRONOUNS, WISHES = (
    frozenset(map(singular, words))
    for words in (LEXICON.neutral, LEXICON.marked | LEXICON.negations, LEXICON.pronouns, LEXICON.wishes)
)


_CHOICE = re.compile(r"\[([^\[\]]*)\]")
# A word points to a form if this share of the wordings that have it are of that form.
_TELLING, _FEWEST_WAYS = 0.12, 4
_NEVER_TELLING = NEUTRAL | PRONOUNS | {PROPER_NAME, singular("has")}


@dataclass
class Vocabulary:
    """Words are kept by the forms that their example was read as, and by whether it had a negation.

    `keys` holds, for a form that no example states without a telling word, those words. `stated` has the
    words of all statements' examples, and `signals` those of each form's own words that few others have.
    """

    forms: list[Form]
    kinds: set[str]
    words: dict[tuple[frozenset[str], bool], set[str]] = field(default_factory=lambda: defaultdict(set))
    asides: list[tuple[set[str], bool]] = field(default_factory=list)
    statings: list[set[str]] = field(default_factory=list)
    links: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    keys: dict[str, set[str]] = field(default_factory=dict)
    stated: set[str] = field(default_factory=set)
    signals: dict[str, set[str]] = field(default_factory=dict)
    speaker: str = ""
    nouns: dict[str, frozenset[str]] = field(default_factory=dict)
    heads: set[str] = field(default_factory=set)
    unnamed: dict[str, str] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)

    @cached_property
    def shares(self) -> dict[str, float]:
        """How common each word is in the examples."""
        counts: dict[str, float] = defaultdict(float)
        for gap in (gap for frame in self.frames for gap in frame.gaps):
            for word, count in gap.words.items():
                counts[word] += count if word else 0
        total = sum(counts.values())
        return {word: count / total for word, count in counts.items()}

    @cached_property
    def slotless_signals(self) -> set[str]:
        """What a form without slots says leaves no name behind, so only its own words show that it is missing."""
        return set[str]().union(*(self.signals[form.name] for form in self.forms if not form.slots))

    def is_kind(self, noun: str, types: frozenset[str]) -> bool:
        return not self.nouns[noun].isdisjoint(types)

    @cached_property
    def has_times(self) -> bool:
        return any(slot.value_kind in TIME_KINDS for form in self.forms for slot in form.slots)

    @cached_property
    def counted(self) -> set[str]:
        """The words that follow a count in some form, as "days" does in "{count} days in a row"."""
        return {
            singular(word)
            for template in (each for form in self.forms for each in form.templates)
            for slot, wordings in zip(template.slots, template.wordings[1:], strict=True)
            for wording in (wordings if slot.value_kind == "count" else ())
            for word in wording.split()[:1]
            if singular(word) not in NEUTRAL | LEXICON.directions
        }

    @cached_property
    def known(self) -> set[str]:
        """Every word that some example has."""
        return self.stated.union(*(words for words, _ in self.asides))

    @cached_property
    def scenery(self) -> set[str]:
        """Words such as "table" and "arm", which forms without slots speak of and which therefore name nothing."""
        fixed = (word.text for form in self.forms if not form.slots for word in words_in(_fixed_words(form)))
        return {word for word in fixed if singular(word) not in self.kinds}

    def words_for(self, statements: Iterable[Statement], is_negated: bool) -> set[str]:
        names = {each.form.name for each in statements}
        fitting = (words for (forms, negated), words in self.words.items() if forms <= names and negated == is_negated)
        return set[str]().union(*fitting)

    def is_aside(self, words: set[str], is_negated: bool, is_beside_facts: bool, is_heading: bool) -> bool:
        """Whether one remark that changes nothing has all these words, and they could not just as well state a fact."""
        if (words - WISHES) & self.slotless_signals or (is_beside_facts and words & WISHES):
            return False
        telling = words - MARKED - PRONOUNS
        is_telling = is_heading or bool(telling & WISHES) or not any(telling <= its for its in self.statings)
        free = WISHES | (PRONOUNS if telling & WISHES else set())
        return (
            bool(telling)
            and is_telling
            and any(words <= its | free and negated == is_negated for its, negated in self.asides)
        )

    def misled(self, found: Match) -> list[Word]:
        """The words that lead up to a name in a slot that they do not lead to."""
        return [link for link, fillers in found.links if not any(self._allows(link, each) for each in fillers)]

    def _allows(self, link: Word, filler: Filler) -> bool:
        """ "From" leads to where a thing is, and not to where it goes."""
        word, form = fold(link.text), filler.statement.form
        others = (self.links[form.name, slot.name] for slot in form.slots if slot.types == filler.slot.types)
        is_telling = word in LEXICON.directions or (word not in LEXICON.neutral and any(word in its for its in others))
        return not is_telling or word in self.links[form.name, filler.slot.name]

    def open_forms(self, text: str) -> list[Form]:
        words = {singular(word.text) for word in words_in(text)}
        return [form for form in self.forms if form.name not in self.keys or words & self.keys[form.name]]


def learn_vocabulary(folder: DomainFolder, lessons: Sequence[Passage] = ()) -> Vocabulary:
    """Where the folder has a bank of examples, a small model is offered only the forms that some example shows."""
    bank, strays = parse_readback(folder.example_bank, folder.forms)
    if strays:
        raise InputError(f'{folder.name}/examples.txt:{strays[0][0]}: "{strays[0][1]}" fits no form.')
    examples = [*bank, *(passage for example in folder.examples for passage in example), *lessons]
    shown = {each.form for passage in examples for each in passage.statements}
    forms = [form for form in folder.forms if not form.is_general and (form in shown or not bank)]
    types = {kind for form in forms for slot in form.slots if not slot.value_kind for kind in slot.types}
    learned = Vocabulary(forms, set(map(singular, types)))
    learned.asides += [(set(map(singular, aside.split())), False) for aside in sorted(LEXICON.asides)]
    ways: dict[str, list[set[str]]] = defaultdict(list)
    for form in forms:
        _learn_form(learned, form)
    for number, example in enumerate(examples):
        names = frozenset(each.form.name for each in example.statements)
        remarks: dict[bool, set[str]] = defaultdict(set)
        learned.statings += [set()] if names else []
        for sentence in variants(example.sentence) if number < len(bank) else [example.sentence]:
            found, is_negated = match(sentence, example.statements), has_any(sentence, LEXICON.negations)
            words = {PROPER_NAME if is_proper(word, sentence) else singular(word.text) for word in found.left}
            (learned.words[names, is_negated] if names else remarks[is_negated]).update(words)
            learned.statings[-1:] = [learned.statings[-1] | words] if names else learned.statings[-1:]
            for link, (filler, *others) in found.links:
                for each in () if others and filler.statement.form == others[0].statement.form else (filler, *others):
                    learned.links[each.statement.form.name, each.slot.name].add(fold(link.text))
            if len(names) == 1 and number < len(bank):
                ways[min(names)].append(words)
        learned.asides += [(words, is_negated) for is_negated, words in remarks.items()]
    learned.stated = set[str]().union(*learned.words.values())
    _learn_keys(learned, ways)
    _learn_nouns(learned, folder, bank)
    worked = [[Passage(way, each.statements) for way in variants(each.sentence)] for each in examples]
    learned.frames = learn_frames([*worked, *(each for form in forms for each in worded(form))], learned.keys)
    names_shown = (name for each in examples for statement in each.statements for name in statement.names())
    learned.heads = {
        singular(name.split()[-1]) for name in names_shown if name[0].isupper() and name.split()[-1].islower()
    }
    learned.speaker = folder.speaker or ""
    return learned


def _learn_nouns(learned: Vocabulary, folder: DomainFolder, bank: Sequence[Passage]) -> None:
    """The words for a type are its name, and those that an example gives as choices beside that: [truck|van]."""
    nouns = {kind: {kind} for kind in learned.kinds}
    for choice in {choice for each in bank for choice in _CHOICE.findall(each.sentence)}:
        words = [singular(each) for each in choice.split("|")]
        if words[0] in learned.kinds:
            for word in (
                each for each in words if each.isalpha() and (each == "one" or each not in MARKED | NEUTRAL | PRONOUNS)
            ):
                nouns.setdefault(word, set()).update({words[0]} if word not in learned.kinds else ())
    learned.nouns = {word: frozenset(kinds) for word, kinds in nouns.items()}
    left_out = {s.types[0] for form in learned.forms for t in form.templates for s in form.slots if s not in t.slots}
    learned.unnamed = {word: kind for word, kinds in nouns.items() for kind in kinds & left_out if word != "one"}


def _learn_keys(learned: Vocabulary, ways: Mapping[str, list[set[str]]]) -> None:
    """A word points to a form only if no plain form has it. A plain form is one that some wording states bare."""
    counts = Counter(word for its in ways.values() for way in its for word in way)
    plain = [its for its in ways.values() if any(way <= _NEVER_TELLING | learned.kinds for way in its)]
    common = _NEVER_TELLING.union(*(way for its in plain for way in its))
    remarked = set[str]().union(*(words for words, _ in learned.asides[len(LEXICON.asides) :]))
    for form in learned.forms:
        its_ways = ways.get(form.name, [])
        its = Counter(word for way in its_ways for word in way)
        own = {singular(word.text) for word in words_in(_fixed_words(form))} - _NEVER_TELLING
        telling = {word for word in its if its[word] >= _TELLING * counts[word]} - _NEVER_TELLING
        signals = own - learned.kinds - remarked - (LEXICON.function_words - MARKED)
        learned.signals[form.name] = {word for word in signals if its[word] >= 2 * _TELLING * counts[word]}
        marked, named = its.keys() & MARKED if own & MARKED else set(), own & its.keys()
        for keys in (marked, (telling - common) | named, (its.keys() - common) | named, telling):
            if len(its_ways) >= _FEWEST_WAYS and all(way & keys for way in its_ways):
                learned.keys[form.name] = keys
                break


def is_proper(word: Word, clause: str) -> bool:
    """Capitalised, though it opens nothing."""
    before = clause[: word.start].rstrip(" \"'(")
    is_capitalised = word.text.istitle() and fold(word.text) not in LEXICON.speaker
    return is_capitalised and bool(before) and before[-1] not in ":.!?"


def _learn_form(learned: Vocabulary, form: Form) -> None:
    for template in form.templates:
        fixed = " ".join(wording for wordings in template.wordings for wording in wordings)
        words = {singular(word.text) for word in words_in(fixed)}
        learned.words[frozenset({form.name}), has_any(fixed, LEXICON.negations)].update(words)
        for slot, wordings in zip(template.slots, template.wordings, strict=False):
            for wording in wordings:
                leading = [fold(word.text) for word in words_in(wording) if word.text not in ("the", "of")]
                learned.links[form.name, slot.name].update(leading[-1:])


def _fixed_words(form: Form) -> str:
    """Without a tag such as "goal:"."""
    return " ".join(wording.rpartition(":")[2] for t in form.templates for each in t.wordings for wording in each)


def variants(sentence: str) -> Iterator[str]:
    """Enough wordings of "[Bring|Take] it [to|into] the den" to use each choice once."""
    pieces = [piece.split("|") if at % 2 else [piece] for at, piece in enumerate(_CHOICE.split(sentence))]
    for number in range(max(map(len, pieces))):
        yield " ".join("".join(piece[number % len(piece)] for piece in pieces).split())
