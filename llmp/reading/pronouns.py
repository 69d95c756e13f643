"""Put a name in the place of a pronoun that a small model would pass over, or lose track of."""

import re
from collections.abc import Callable, Sequence

from llmp.language.words import mentioned

# A single "it" is left to the reading itself: it is read well, and often stands for nothing.
_FAMILIES = {"he": "he|him|his", "she": "she|her", "it": "it"}

Choose = Callable[[str, Sequence[str]], str | None]
"""Given a pronoun and the names that it may stand for, the one that it does."""


def with_referents(sentence: str, known: Sequence[str], choose: Choose) -> tuple[str, dict[str, str]]:
    """The sentence with names for the pronouns that point out of it, and the name that each pronoun got."""
    resolved, referents = sentence, dict[str, str]()
    for pronoun, words in _FAMILIES.items():
        pattern = re.compile(rf"\b(?:{words})\b(?!['’])", re.IGNORECASE)
        found = list(pattern.finditer(sentence))
        is_person = pronoun != "it"
        options = [name for name in known if name != "I" and (name.istitle() or not is_person)]
        options = [name for name in options if name not in referents.values()]
        if len(found) < (1 if is_person else 2) or not options or _has_antecedent(sentence[: found[0].start()], known):
            continue
        if name := choose(pronoun, options):
            resolved, referents[pronoun] = _substituted(resolved, pattern, name), name
    return resolved, referents


def _has_antecedent(opening: str, known: Sequence[str]) -> bool:
    """A new name counts too, and that may be any word after the first few."""
    words = [word for word in opening.split() if not word.startswith("I'") and word != "I"]
    has_proper = any(word.istitle() for word in words[1:]) or bool(
        re.match(r"[A-Z]\w+ (?:is|has|says|said)\b", opening)
    )
    return has_proper or bool(mentioned(opening, known)) or len(words) > 5


def _substituted(sentence: str, pattern: re.Pattern[str], name: str) -> str:
    return pattern.sub(lambda found: f"{name}'s" if found[0].casefold() == "his" else name, sentence)
