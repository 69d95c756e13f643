"""Trace the arguments that a model chose to the text that it read."""

from collections.abc import Iterable, Iterator
from typing import Any

from llmp.domain.words import name_words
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


def _traces(value: Any, text: str) -> list[bool]:
    """For each figure or word of the value, whether the text has it."""
    if isinstance(value, list):
        return [trace for item in value for trace in _traces(item, text)]
    spelled, figures = str(value).replace("_", " "), {figure.value for figure in figures_in(text)}
    if whole := [figure for figure in figures_in(spelled) if figure.text == spelled]:
        return [whole[0].value in figures]
    words = set(name_words(text.replace("_", " ")))
    return [word in words for word in name_words(spelled)] or [spelled in text]
