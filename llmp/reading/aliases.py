"""Give one thing one name, where the text or the model calls it by two."""

import re
from collections import defaultdict
from collections.abc import Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.objects import Objects
from llmp.domain.statements import Passage
from llmp.language.words import name_key, name_words

# In "parcel p7" the name is the code. In "Room 7" and "Ward B" the noun is part of it.
_NOUN_THEN_CODE = re.compile(r"([^\W\d_]{3,}) ([^\W\d_]+[-_]?\d[\w-]*)")
_DETERMINERS = frozenset({"a", "my", "our"})


def unify_names(passages: Sequence[Passage], folder: DomainFolder) -> tuple[list[Passage], list[str]]:
    """The passages with each short name replaced by its one longer form, and an assumption for each guess."""
    names = dict.fromkeys(name for passage in passages for each in passage.statements for name in each.names())
    passages = _renamed(passages, _without_nouns(list(names)) | _as_letters(list(names), folder))
    objects = Objects(folder, [statement for passage in passages for statement in passage.statements])
    types = {label: objects.types[name] for name, label in objects.labels.items()}
    words = {label: _distinctive_words(label) for label in types}
    with_word = defaultdict(list)
    for label, its_words in words.items():
        for word in its_words:
            with_word[word].append(label)
    together = [{name_key(name) for name in each.names()} for passage in passages for each in passage.statements]

    def may_be_one(short: str, long: str) -> bool:
        same_type = folder.are_related(types[short], types[long])
        extra = words[long] - words[short]
        # "Ward" and "Ward B" may be one, but "Bay 1" and "Bay 1 A" are two.
        adds_an_index = any(map(_is_index, extra)) and any(map(_is_index, words[short]))
        shorter = words[short] < words[long] or (words[short] == words[long] and len(short) < len(long))
        if not (same_type and shorter) or adds_an_index:
            return False
        return not any({name_key(short), name_key(long)} <= keys for keys in together)

    merged = {}
    for short, its_words in words.items():
        rarest = min((with_word[word] for word in its_words), key=len, default=[])
        longer = [long for long in rarest if may_be_one(short, long)]
        if len(longer) == 1:
            merged[name_key(short)] = longer[0]
    assumptions = [f'"{short}" means {merged[name_key(short)]}.' for short in words if name_key(short) in merged]
    spellings = {name for passage in passages for each in passage.statements for name in each.names()}
    return _renamed(passages, {name: merged.get(name_key(name), name) for name in spellings}), assumptions


def _without_nouns(names: list[str]) -> dict[str, str]:
    """Drops the noun before a code, unless two nouns share the code."""
    matches = [found for name in names if (found := _NOUN_THEN_CODE.fullmatch(name))]
    nouns = defaultdict(set)
    for found in matches:
        nouns[name_key(found[2])].add(found[1].casefold().removesuffix("s"))
    return {found[0]: found[2] for found in matches if len(nouns[name_key(found[2])]) == 1}


def _as_letters(names: list[str], folder: DomainFolder) -> dict[str, str]:
    """Where all things are of one type, "block A" is just A."""
    forms = [form for form in folder.forms if not form.is_general]
    types = {kind for form in forms for slot in form.slots if not slot.value_kind for kind in slot.types}
    matches = [re.fullmatch(r"(\w+) ([A-Z])", name) for name in names]
    return {found[0]: found[2] for found in matches if found and types == {found[1].casefold()}}


def _distinctive_words(name: str) -> frozenset[str]:
    words = name_words(name)
    if len(words) > 1 and words[0] in _DETERMINERS and name[0].islower():
        words = words[1:]
    if len(words) == 2 and _is_index(words[1]):
        words[0] = _singular(words[0])
    elif words and name[0].islower():
        # "Sanding" is done on the "sander".
        words = [re.sub(r"(?<=[a-z]{3})(?:ing|er)$", "", word) for word in (*words[:-1], _singular(words[-1]))]
    return frozenset(words)


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w)(?:(?<=x)es|(?<=[cs]h)es|(?<!s)s)$", "", word)


def _is_index(word: str) -> bool:
    return any(map(str.isdigit, word)) or (len(word) == 1 and word.isascii())


def _renamed(passages: Sequence[Passage], names: dict[str, str]) -> list[Passage]:
    return [Passage(each.sentence, [statement.with_words(names) for statement in each.statements]) for each in passages]
