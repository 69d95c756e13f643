"""Notice what a reading left out of the text, and what it added."""

import re
from collections.abc import Collection, Iterable, Sequence

from llmp.domain.forms import UNNAMED, Statement
from llmp.domain.statements import Passage
from llmp.domain.words import HAN, fold, is_function_word, mentioned, name_key, name_words, words_of
from llmp.reading.grammar import name_vocabulary

# With one of these, a sentence can speak of things that it does not name. So can any Chinese sentence.
_POINTING_WORDS = frozenset(
    """
    it its they them their he him his she her both each all every everything everyone these those former latter
    rest other others remaining same one ones lot back return reverse swap
    """.split()  # noqa: SIM905
)


def names_in(passages: Iterable[Passage]) -> list[str]:
    return list(dict.fromkeys(name for passage in passages for each in passage.statements for name in each.names()))


def left_out(passage: Passage, known: Collection[str]) -> list[str]:
    """Known names, numbers and codes that the sentence has and its statements lack."""
    used = {word for statement in passage.statements for word in name_words(str(statement))}
    used |= {part for word in used for part in re.split("[-/]", word)}
    missing = [name for name in mentioned(passage.sentence, known) if not _is_used(name, used)]
    covered = used | {word for name in missing for word in name_words(name)}
    has_proper_names = any(name.istitle() and not re.search(r"\d", name) for name in known)
    for position, word in enumerate(words_of(passage.sentence)):
        is_proper = has_proper_names and position > 0 and word[0].isupper() and word != "I"
        is_marked = any(map(str.isdigit, word)) or (is_proper and not is_function_word(word))
        if is_marked and not set(re.split("[-/]", name_words(word)[0])) <= covered:
            missing.append(word)
    return list(dict.fromkeys(missing))


def grounded(statements: Sequence[Statement], sentence: str) -> list[Statement]:
    """Without the statements that have nothing to do with the sentence. A small model makes them up after a heading."""
    words = set(name_words(sentence))
    if words & _POINTING_WORDS or re.search(f"[{HAN}]", sentence):
        return list(statements)
    words |= {part for word in words for part in re.split("[-/]", word)}
    words |= {word.removesuffix("s") for word in words}
    fillers = [[filler for _, filler in each.filled() if filler != UNNAMED] for each in statements]
    supported = [any(_is_used(filler, words) for filler in its) for its in fillers]
    # A statement without names cannot be traced, so it stands or falls with the rest of the reply.
    is_sound = all(is_supported for is_supported, its in zip(supported, fillers, strict=True) if its) or any(supported)
    return [each for each, its, ok in zip(statements, fillers, supported, strict=True) if ok or (is_sound and not its)]


def untraceable(statements: Sequence[Statement], text: str) -> list[str]:
    """Names and values with a word that is nowhere in the text."""
    vocabulary = {fold(word) for word in name_vocabulary(text)} | set(name_words(text)) | {"i"}
    vocabulary |= {word.removesuffix(ending) for word in vocabulary for ending in ("s", "es")}
    squeezed = name_key(text)
    return list(
        dict.fromkeys(
            words
            for statement in statements
            for slot, words in statement.filled()
            if words != UNNAMED
            and name_key(words) not in squeezed
            # A number may tell apart things that the text only counts, as in "towel 2".
            and not all(
                word in vocabulary or _numbers_a_name(word, words, slot.value_kind) for word in name_words(words)
            )
        )
    )


def _numbers_a_name(word: str, name: str, value_kind: str | None) -> bool:
    return not value_kind and word.isdigit() and word != name


def _is_used(name: str, used: set[str]) -> bool:
    """A short form counts, as "red" does for "red block", but "Block 3" does not count for "Block 4"."""
    words = name_words(name)
    indices = [word for word in words if any(map(str.isdigit, word)) or len(word) == 1]
    return set(indices) <= used if indices else bool(set(words) & used)
