"""The grammar (GBNF) that holds a reply to the domain's forms and to the text's own words."""

import json
import re
from collections.abc import Iterable, Sequence

from llmp.domain.forms import CORRECTION, Form, Slot, Template
from llmp.domain.values import VALUE_KINDS
from llmp.domain.words import HAN, is_function_word, words_of

NOTHING = "nothing"
_MAX_NAME_WORDS = 4
_MAX_HAN_CHARACTERS = 8
_IS_HAN = re.compile(f"[{HAN}]")


def reply_grammar(forms: Sequence[Form], sentence: str, context: str, may_correct: bool, only_one: bool) -> str:
    """Names are made of words from `context` or the sentence. Values are copied from the sentence.

    With `only_one`, the reply is at most one statement, without lists.
    """
    rules = _name_rules(without_counts(f"{context} {sentence}", forms))
    for kind in dict.fromkeys(slot.value_kind for form in forms for slot in form.slots if slot.value_kind):
        if values := [sentence[start:end] for start, end in VALUE_KINDS[kind].find(sentence)]:
            rules[kind] = _choice(values)
    length = len(words_of(sentence))
    more_items, more_lines = (0, 0) if only_one else (min(length + 20, 200), min(length // 2 + 3, 60))
    for rule in list(rules):
        rules[f"{rule}-list"] = f'{rule} (", " {rule}){{0,{more_items}}}'
    usable = [
        _sequence(template)
        for form in forms
        for template in form.templates
        if all(_slot_rule(slot) in rules for slot in template.slots)
    ]
    if not usable:
        return f"root ::= {_literal(NOTHING)}"
    rules["statement"] = " | ".join(usable)
    rules["line"] = f"{_literal(CORRECTION)}? statement" if may_correct else "statement"
    rules["root"] = f'{_literal(NOTHING)} | line ("\\n" line){{0,{more_lines}}}'
    return "\n".join(f"{name} ::= {body}" for name, body in rules.items())


def without_counts(text: str, forms: Sequence[Form]) -> str:
    """The 3 of "3 rooms" counts objects of a type, and is neither a name nor a value."""
    types = "|".join(re.escape(each) for form in forms for slot in form.slots for each in slot.types)
    return re.sub(rf"\b\d+ (?=(?:{types})e?s\b)", "", text)


def choice_grammar(options: Iterable[str]) -> str:
    return f"root ::= {_choice(options)}"


def name_vocabulary(text: str) -> set[str]:
    """The text's content words, also without a plural or possessive ending or an opening capital."""
    vocabulary = set()
    for word in words_of(text):
        if not is_function_word(word) and word.casefold() != "of":
            vocabulary |= {word, word.removesuffix("'s"), *word.split("-"), *word.split("/")}
    vocabulary |= {word[0].lower() + word[1:] for word in vocabulary if word.istitle() and len(word) > 1}
    # "Blocks 2 and 3" names Block 2.
    for label in re.findall(r"(\w{3,})s (?:\d|[A-Z]\b)", text):
        vocabulary |= {label, label.removesuffix("e")}
    return {word for word in vocabulary if word and not is_function_word(word)}


def _name_rules(text: str) -> dict[str, str]:
    vocabulary = name_vocabulary(text)
    han = sorted(word for word in vocabulary if _IS_HAN.match(word))
    spaced = sorted(vocabulary.difference(han))
    rules, kinds = {}, []
    if spaced:
        rules["word"] = _choice(spaced)
        kinds.append(f'"the "? word ((" " | " of ") word){{0,{_MAX_NAME_WORDS - 1}}}')
    if han:
        rules["han"] = f"[{''.join(han)}]"
        kinds.append(f"{'word? ' if spaced else ''}han{{1,{_MAX_HAN_CHARACTERS}}}{' word?' if spaced else ''}")
    return {**rules, "name": " | ".join(kinds)} if kinds else {}


def _sequence(template: Template) -> str:
    # People may leave out a tag such as "doors:". The model may not, or any stray opening would lock it into that form.
    tag = "".join(template.wordings[0][0].partition(":")[:2]) if ":" in template.wordings[0][0] else ""
    parts = [f"({_choice(wording for wording in template.wordings[0] if wording.startswith(tag))})"]
    for slot, wordings in zip(template.slots, template.wordings[1:], strict=True):
        parts += [_slot_rule(slot), f"({_choice(wordings)})"]
    return " ".join(part for part in parts if part != '("")')


def _slot_rule(slot: Slot) -> str:
    return (slot.value_kind or "name") + ("" if slot.shape == "one" else "-list")


def _choice(options: Iterable[str]) -> str:
    return " | ".join(map(_literal, dict.fromkeys(options)))


def _literal(text: str) -> str:
    return json.dumps("".join(filter(str.isprintable, text)), ensure_ascii=False)
