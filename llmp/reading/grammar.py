"""The grammar (GBNF) that holds a line to the domain's forms and to the text's own words."""

import json
import re
from collections.abc import Callable, Iterable, Sequence

from llmp.domain.forms import Form, Slot, Template
from llmp.language.lexicons import LEXICON
from llmp.language.numbers import whole_number
from llmp.language.words import HAN, is_function_word, words_of

_MAX_NAME_WORDS = 4
_MAX_HAN_CHARACTERS = 8
_MAX_ITEMS = 200
_IS_HAN = re.compile(f"[{HAN}]")


def line_grammar(forms: Sequence[Form], text: str, values: Callable[[Form, str], Sequence[str]]) -> str | None:
    """One statement, or the sign that the clause has no more. None if no form can be filled.

    Names are made of the words of `text`. `values` gives those of one kind that a form may take.
    """
    rules = _name_rules("name", text, _verbs(forms))
    value_rules: dict[str, str] = {}

    def slot_rule(form: Form, slot: Slot) -> str | None:
        name, most = "name", _MAX_ITEMS
        if slot.value_kind:
            if not (options := values(form, slot.value_kind)):
                return None
            name, most = value_rules.setdefault(_choice(options), f"value{len(value_rules)}"), len(options) - 1
        elif name not in rules:
            return None
        if slot.shape == "one" or not most:
            return name
        rules[f"{name}-{most}"] = f'{name} (", " {name}){{0,{most}}}'
        return f"{name}-{most}"

    usable = []
    for form in forms:
        for template in form.templates:
            slots = [rule for slot in template.slots if (rule := slot_rule(form, slot))]
            if len(slots) == len(template.slots):
                usable.append(_sequence(template, slots))
    if not usable:
        return None
    rules |= {name: body for body, name in value_rules.items()}
    rules["statement"] = " | ".join(usable)
    rules["root"] = 'statement "\\n" | "#"?'
    return "\n".join(f"{name} ::= {body}" for name, body in rules.items())


def choice_grammar(options: Iterable[str]) -> str:
    return f"root ::= {_choice(options)}"


def _name_words(text: str) -> set[str]:
    """The text's content words, also without a plural or possessive ending or an opening capital."""
    vocabulary = set()
    for word in words_of(text):
        if not is_function_word(word) and word.casefold() != "of":
            vocabulary |= {word, word.removesuffix("'s")}
            # "Prep-Hall" may be two names, but the parts of "K-1" are none.
            vocabulary |= set() if re.search(r"\d", word) else {*word.split("-"), *word.split("/")}
    vocabulary |= {word[0].lower() + word[1:] for word in vocabulary if word.istitle() and word[1:].isalpha()}
    vocabulary |= {word[:-1] for word in vocabulary if re.fullmatch(r"[a-z]{2,}[^\Wsui]s", word)}
    # "Blocks 2 and 3" names Block 2.
    for label in re.findall(r"(\w{3,})s (?:[A-Za-z]{0,3}-?\d|[A-Z]\b)", text):
        vocabulary |= {label, label.removesuffix("e")}
    # A model that begins "Cart" would have to go on to "Cartwright", if the text has that and only "cart".
    capitalised = {word.title() for word in vocabulary if word.islower() and word.isalpha() and len(word) > 2}
    proper = [word for word in vocabulary if word.istitle()]
    vocabulary |= {
        word for word in capitalised if any(each.startswith(word) and len(each) > len(word) + 2 for each in proper)
    }
    return {word for word in vocabulary if word and not is_function_word(word)}


def _verbs(forms: Sequence[Form]) -> set[str]:
    """The words that follow a name which opens a statement. A name that ran on into one could never end."""
    templates = [each for form in forms for each in form.templates if each.slots and not each.literals[0]]
    return {word for each in templates for wording in each.wordings[1] for word in words_of(wording)[:1]}


def _name_rules(name: str, text: str, verbs: set[str]) -> dict[str, str]:
    vocabulary = _name_words(text)
    spaced = sorted(word for word in vocabulary if not _IS_HAN.match(word))
    han = sorted(vocabulary.difference(spaced, LEXICON.particles))
    rules, kinds, word = {}, [], f"{name}-word"
    if spaced:
        # In "three cooks", the number is no part of the name.
        openers = [
            each for each in spaced if not (each.isalpha() and each != each.title() and whole_number(each))
        ] or spaced
        rules[word] = _choice(openers)
        later = word
        if (verbs & vocabulary or openers != spaced) and vocabulary - verbs:
            rules[later := f"{name}-later"] = _choice(sorted(vocabulary - verbs))
        kinds.append(f'([Tt] "he ")? {word} ((" " | " of ") {later}){{0,{_MAX_NAME_WORDS - 1}}}')
    if han:
        rules[f"{name}-han"] = f"[{''.join(han)}]"
        around = f"{word}?" if spaced else ""
        kinds.append(f"{around} {name}-han{{1,{_MAX_HAN_CHARACTERS}}} {around}")
    return {**rules, name: " | ".join(kinds)} if kinds else {}


def _sequence(template: Template, slots: Sequence[str]) -> str:
    # People may leave out a tag such as "doors:". The model may not, or any stray opening would lock it into that form.
    tag = "".join(template.wordings[0][0].partition(":")[:2]) if ":" in template.wordings[0][0] else ""
    parts = [f"({_choice(wording for wording in template.wordings[0] if wording.startswith(tag))})"]
    for slot, wordings in zip(slots, template.wordings[1:], strict=True):
        parts += [slot, f"({_choice(wordings)})"]
    return " ".join(part for part in parts if part != '("")')


def _choice(options: Iterable[str]) -> str:
    return " | ".join(map(_literal, dict.fromkeys(options)))


def _literal(text: str) -> str:
    return json.dumps("".join(c for c in text if c.isprintable() or c == "\n"), ensure_ascii=False)
