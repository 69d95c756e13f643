"""Trace the arguments that a model chose to the text that it read, and the text's names to the work done."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from llmp.language.words import is_function_word, name_words, words_of
from llmp.workflow.catalogue import Offer
from llmp.workflow.figures import figures_in
from llmp.workflow.replies import Call


def guesses(calls: Iterable[Call], text: str, source: str) -> Iterator[str]:
    """An assumption for each value that is not wholly in the text."""
    for call in calls:
        for name, value in call.args.items():
            if not all(_traces(value, text)):
                yield f"The model chose {Call(call.name, {name: value})}; that value is not in {source}."


def without_inventions(call: Call, offer: Offer, text: str) -> Call:
    """A small model would rather make up a required value than say that it has none."""
    free = {name for name, each in offer.arguments.items() if each.is_required and not each.is_choice}
    return Call(call.name, {name: v for name, v in call.args.items() if name not in free or any(_traces(v, text))})


def unmatched(request: str, work: str) -> list[str]:
    """The request's names and numbers that the work lacks. An answer may speak of them, but nothing backs it."""
    sentences = re.split(r"[.!?:]\s|\n", request)
    # A sentence's first word has a capital anyway.
    names = [word for each in sentences for word in words_of(each)[1:] if word[0].isupper() and len(word) > 1]
    numbers = [figure.text for figure in figures_in(request) if any(map(str.isdigit, figure.text))]
    found = dict.fromkeys([*(name for name in names if not is_function_word(name)), *numbers])
    return [each for each in found if not all(_traces(each, work))]


def _traces(value: Any, text: str) -> list[bool]:
    """For each figure or word of the value, whether the text has it."""
    if isinstance(value, list):
        return [trace for item in value for trace in _traces(item, text)]
    spelled, figures = str(value).replace("_", " "), {figure.value for figure in figures_in(text)}
    if whole := [figure for figure in figures_in(spelled) if figure.text == spelled]:
        return [whole[0].value in figures]
    words = set(name_words(text.replace("_", " ")))
    return [word in words for word in name_words(spelled)] or [spelled in text]
