"""Show the model one value of a long list, and put the rest back afterwards. It cannot drop what it never copies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from llmp.domain.forms import Form, Statement
from llmp.domain.values import VALUE_KINDS

_BETWEEN = re.compile(r"\s*(?:[,，、]\s*(?:and\s+)?|and\s+|&\s*)")
_PAIRS_UP = re.compile(r"respectively|in that order|分别|依次", re.IGNORECASE)


@dataclass(frozen=True)
class Shortened:
    """`runs` maps each value that stayed in `sentence` to the whole list that it stands for."""

    sentence: str
    runs: dict[str, tuple[str, ...]]

    def restore(self, statements: Sequence[Statement]) -> list[Statement]:
        return [
            replace(
                statement,
                fillers={
                    slot.name: self._expanded(statement.fillers[slot.name])
                    if slot.value_kind == "period" and slot.shape != "one"
                    else statement.fillers[slot.name]
                    for slot in statement.template.slots
                },
            )
            for statement in statements
        ]

    def _expanded(self, values: tuple[str, ...]) -> tuple[str, ...]:
        expanded: list[str] = []
        for value in values:
            # The model may have copied the day before the hours along with them.
            kept = next((kept for kept in self.runs if value == kept or value.endswith(f" {kept}")), None)
            first, *rest = self.runs[kept] if kept else ("",)
            expanded += [value.removesuffix(kept or "") + first, *rest]
        return tuple(expanded)


def shorten(sentence: str, forms: Sequence[Form]) -> Shortened:
    """Only periods are shortened: a list of them is one claim, while each duration in a list has its own meaning."""
    takes_lists = any(slot.value_kind == "period" and slot.shape != "one" for form in forms for slot in form.slots)
    if not takes_lists or _PAIRS_UP.search(sentence):
        return Shortened(sentence, {})
    shortened, runs = sentence, {}
    for run in reversed(_runs(sentence)):
        values = tuple(sentence[start:end] for start, end in run)
        kept = next((value for value in values if shortened.count(value) == 1), None)
        ends_clause = not sentence[run[-1][1] :].strip()[:1].isalnum()
        if kept and len(run) >= (2 if ends_clause else 3):
            runs[kept] = values
            shortened = shortened[: run[0][0]] + kept + shortened[run[-1][1] :]
    return Shortened(shortened, runs)


def _runs(sentence: str) -> list[list[tuple[int, int]]]:
    """Ranges in digits that follow each other with only a comma or an "and" between."""
    spans = [(start, end) for start, end in VALUE_KINDS["period"].find(sentence) if _is_range(sentence[start:end])]
    runs: list[list[tuple[int, int]]] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        last_end = runs[-1][-1][1] if runs else 0
        if runs and _BETWEEN.fullmatch(sentence[last_end:start]):
            runs[-1].append((start, end))
        elif start >= last_end:
            runs.append([(start, end)])
    return runs


def _is_range(text: str) -> bool:
    clock = r"\d[\d:.]*\s?(?:[ap]\.?m\.?)?"
    return bool(re.fullmatch(rf"{clock}\s?(?:[-–—~到至]|to|until|till)\s?{clock}", text, re.IGNORECASE))
