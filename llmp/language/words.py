"""What counts as a word and as a name, in any script."""

import re
from collections.abc import Iterable

HAN = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{HAN}]"
# Scripts without spaces give a word for each character. Elsewhere inner marks stay: "K-1", "Zoë's", "2.5".
WORD = re.compile(rf"[{HAN}]|#?{_LETTER}+(?:(?:['’&/-]|(?<=\d)[.:](?=\d)){_LETTER}+)*[+#]*")

MAX_NAME_WORDS = 5
MAX_NAME_LENGTH = 80

# Words that hold a sentence together. A name that needs one of them is written in quotes.
FUNCTION_WORDS = frozenset(
    """
    about above after again all already also although am an and another any anything anywhere are as at atop be
    because been before being below beneath beside between both but by can can't cannot could currently did directly
    do does doesn't don't each either else every everybody everyone everything except finally for from had has have
    he he's her here him his how i'd i'll i'm i've if in initially inside instead into is isn't it it's its itself
    just may maybe might must neither never no nobody none nor not nothing now on only onto or other others
    otherwise please probably respectively shall she she's should since so some somewhere still such than that
    that's the their them themselves then there there's these they they're this those though through till to too
    under underneath unless until upon us was we we're we've were what when where whereas which while who whose will
    with within without won't would yet you you'd you're your
    """.split()  # noqa: SIM905
)
# These may stand inside a name, and "a" and "I" may be one: "box of books", "paint the shed", "Ward A".
_JOINING_WORDS = frozenset({"of", "the"})
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[\s_.'’-]+(?=[^\W_])|(?<=\d)[\s_-]+(?=[^\W\d_])")


def words_of(text: str) -> list[str]:
    return WORD.findall(text)


def fold(word: str) -> str:
    return word.casefold().replace("’", "'")


def is_function_word(word: str) -> bool:
    """A capital marks a name, as in "May" or "Will", only where the word is not an article or pronoun."""
    return fold(word) in FUNCTION_WORDS and word not in ("May", "Will", "IT", "US", "OR", "An", "Can", "Do")


def is_plain_name(text: str) -> bool:
    """Whether a name can stand in a statement without quotes, and so cannot be mistaken for a piece of prose."""
    words = words_of(text)
    return (
        bool(words)
        and not WORD.sub("", text).strip(" ")
        and not any(is_function_word(word) and fold(word) not in _JOINING_WORDS for word in words)
        and not {fold(words[0]), fold(words[-1])} & _JOINING_WORDS
    )


def name_key(name: str) -> str:
    """Spellings with one key are one name: "Block 12", "block-12" and "BLOCK12", but not "1-11" and "11-1"."""
    return re.sub(r"[\s_]+", "-", _SEPARATOR.sub("", fold(name).strip()))


def name_words(name: str) -> list[str]:
    """The words of a name as they compare with other text: folded, and without a possessive ending."""
    return [fold(word).removesuffix("'s") for word in words_of(name)]


def mentioned(text: str, names: Iterable[str]) -> list[str]:
    """The names that stand in the text."""
    return list(dict.fromkeys(mentions(text, names)))


def name_runs(text: str, names: Iterable[str]) -> list[tuple[str, ...]]:
    """Each list of names in the text. A name that stands alone is a list of one."""
    longest_first = sorted(names, key=len, reverse=True)
    name = rf"(?<![a-z\d])(?:{'|'.join(map(re.escape, longest_first))})(?![a-z\d])"
    found = re.findall(rf"{name}(?:(?:,? (?:and|or) |, |[、和])(?:the )?{name})*", text, re.IGNORECASE)
    return [run for each in found if (run := tuple(mentions(each, longest_first)))]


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


def yes_or_no(answer: str) -> bool | None:
    word = fold(answer).strip(" .!。！")
    return True if word in ("y", "yes", "ok", "nothing", "是", "可以") else False if word in ("n", "no", "不") else None
