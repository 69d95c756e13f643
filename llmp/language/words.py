"""What counts as a word and as a name, in any script."""

import re
from collections.abc import Iterable
from functools import lru_cache

from llmp.language.lexicons import LEXICON
from llmp.language.lexicons.english import JOINING_WORDS, NAMES_TOO

HAN = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{HAN}]"
# Scripts without spaces give a word for each character. Elsewhere inner marks stay: "K-1", "Zoë's", "2.5".
WORD = re.compile(rf"[{HAN}]|#?{_LETTER}+(?:(?:['’&/-]|(?<=\d)[.:](?=\d)){_LETTER}+)*[+#]*")

MAX_NAME_LENGTH = 80

_SEPARATOR = re.compile(r"(?<=[^\W\d_])[\s_.'’-]+(?=[^\W_])|(?<=\d)[\s_-]+(?=[^\W\d_])")


def words_of(text: str) -> list[str]:
    return WORD.findall(text)


def fold(word: str) -> str:
    return word.casefold().replace("’", "'")


def is_function_word(word: str) -> bool:
    """A capital marks a name, as in "May" or "Will", only where the word is not an article or pronoun."""
    return fold(word) in LEXICON.function_words and word not in NAMES_TOO


@lru_cache(maxsize=4096)
def is_plain_name(text: str) -> bool:
    """Whether a name can stand in a statement without quotes, and so cannot be mistaken for a piece of prose."""
    words = words_of(text)
    return (
        bool(words)
        and not WORD.sub("", text).strip(" ")
        and not any(is_function_word(word) and fold(word) not in JOINING_WORDS for word in words)
        and not {fold(words[0]), fold(words[-1])} & JOINING_WORDS
    )


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Spellings with one key are one name: "Block 12", "block-12" and "BLOCK12", but not "1-11" and "11-1"."""
    return re.sub(r"[\s_]+", "-", _SEPARATOR.sub("", fold(name).strip()))


def name_words(name: str) -> list[str]:
    """The words of a name as they compare with other text: folded, and without a possessive ending."""
    return [fold(word).removesuffix("'s") for word in words_of(name)]


def mentioned(text: str, names: Iterable[str]) -> list[str]:
    """The names that stand in the text."""
    return list(dict.fromkeys(mentions(text, names)))


def mentions(text: str, names: Iterable[str]) -> list[str]:
    """Each mention of a name, in the text's order. The longer of two names wins, so "Leeds depot" is not "Leeds".

    A name of one letter must match in case, as "a" is also a word.
    """
    words, folded = words_of(text), name_words(text)
    by_words = {tuple(name_words(name)): name for name in names}
    found, position = [], 0
    while position < len(words):
        runs = (tuple(folded[position:end]) for end in range(min(len(words), position + 12), position, -1))
        run = next((run for run in runs if run in by_words), ())
        if run and (len(by_words[run]) > 1 or by_words[run] == words[position]):
            found.append(by_words[run])
        position += len(run) or 1
    return found


def with_spaces(text: str, names: Iterable[str]) -> str:
    """Puts back a space that was left out between a name and a word of grammar, as in "Annis busy"."""
    capitalised = {name for name in names if name.istitle()}

    def spaced(found: re.Match[str]) -> str:
        word = found[0]
        cuts = (at for at in range(3, len(word)) if word[:at] in capitalised and word[at:] in LEXICON.function_words)
        return word if word in capitalised else next((f"{word[:at]} {word[at:]}" for at in cuts), word)

    return WORD.sub(spaced, text)


def yes_or_no(answer: str) -> bool | None:
    word = fold(answer).strip(" .!。！")
    return True if word in LEXICON.yes else False if word in LEXICON.no else None


def is_code(word: str) -> bool:
    """Such as "b4" or "K-12", as opposed to a word, a number or a time."""
    return word[:1].isalpha() and any(map(str.isdigit, word))


def has_any(text: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(map(fold, words_of(text)))


def is_retraction(text: str) -> bool:
    """ "Actually, Ann is also out at two" takes nothing back."""
    said = f" {' '.join(map(fold, words_of(text)))} "
    takes_back = any(f" {' '.join(words_of(phrase))} " in said for phrase in LEXICON.retractions)
    return takes_back and not has_any(text, LEXICON.additions)


def singular(word: str) -> str:
    """Folded, and without the ending of a plural, a possessive or a verb's third person."""
    word = fold(word).removesuffix("'s")
    return re.sub(r"(?<=\w[sxo])es$|(?<=[cs]h)es$|(?<=\w[^\Wsui\d])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def stem(word: str) -> str:
    """What "sander", "sanding" and "sands" share."""
    return re.sub(r"(?<=[a-z]{2})([a-z])\1?(?:ing|er|or|ed|e)$", r"\1", re.sub(r"([a-z])\1$", r"\1", singular(word)))
