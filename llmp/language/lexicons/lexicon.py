"""The classes of word that a language has to list. All are in lower case."""

from dataclasses import dataclass

Words = frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    # The grammar. A name that needs a function word is written in quotes.
    function_words: Words = frozenset()
    articles: Words = frozenset()
    conjunctions: Words = frozenset()
    subordinators: Words = frozenset()
    copulas: Words = frozenset()
    plural_verbs: Words = frozenset()
    pronouns: Words = frozenset()
    speaker: Words = frozenset()
    possessives: Words = frozenset()
    # Words that stand for a name said before, those of them that stand for several, and those for the very last.
    pointers: Words = frozenset()
    plurals: Words = frozenset()
    relatives: Words = frozenset()
    list_joints: Words = frozenset()
    # No name holds one of these.
    particles: Words = frozenset()
    # Words that say nothing by themselves, and words that always say something.
    neutral: Words = frozenset()
    negations: Words = frozenset()
    marked: Words = frozenset()
    directions: Words = frozenset()
    # Words that say what has to happen or in which order, those that turn them to the past, and exceptions.
    modals: Words = frozenset()
    perfects: Words = frozenset()
    exceptions: Words = frozenset()
    places: Words = frozenset()
    # Words that point at a whole list, that pair two lists up, and that only bring things in.
    totals: Words = frozenset()
    pairings: Words = frozenset()
    introductions: Words = frozenset()
    # What is wanted, how things stand, and what is taken back or added.
    wishes: Words = frozenset()
    present: Words = frozenset()
    retractions: Words = frozenset()
    additions: Words = frozenset()
    yes: Words = frozenset()
    no: Words = frozenset()
    # Each holds the words of one kind of remark that changes no plan, such as asking for the shortest.
    asides: Words = frozenset()


def words(text: str) -> Words:
    return frozenset(text.split())


def phrases(text: str) -> Words:
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))
