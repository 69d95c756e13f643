"""What a model can be trusted with, which is apart from what its server supports."""

import re
from dataclasses import dataclass

from llmp.errors import InputError
from llmp.llm.protocol import Model

_FEWEST_STRONG_WEIGHTS = 20e9
# As in 70B, 1.5b, 135M and 8x7B. In 30B-A3B the second size is only the active part, and has a letter before it.
_SIZE = re.compile(r"(?<![a-z\d])(?<!\d\.)(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])", re.I)


@dataclass(frozen=True)
class ModelProfile:
    """A strong model reads a whole text at once, and is believed when it sets words aside. A small one is not."""

    strong: bool


def profile_of(model: Model) -> ModelProfile:
    """A model of the user's own need not have a `profile`. It is then small if it is held to grammars."""
    return getattr(model, "profile", None) or ModelProfile(strong=not model.takes_grammar)


def stated_profile(strength: str | None) -> ModelProfile | None:
    if strength not in (None, "strong", "small"):
        raise InputError(f'A model\'s strength is "strong" or "small", not "{strength}".')
    return None if strength is None else ModelProfile(strong=strength == "strong")


def judged_profile(name: str, *, weights: object = None, is_hosted: bool = False) -> ModelProfile:
    """By the count of weights that a server reports, or else by the name. Only hosted models keep their size secret."""
    if not isinstance(weights, int | float) or weights <= 0:
        sizes = [
            int(experts or 1) * float(count) * (1e9 if unit in "bB" else 1e6)
            for experts, count, unit in _SIZE.findall(re.split(r"[/\\]", name.rstrip("/\\"))[-1])
            # A "1M" in a name is the length of the context.
            if unit in "bB" or float(count) > 10
        ]
        if not sizes:
            return ModelProfile(strong=is_hosted)
        # Of a teacher's size and its pupil's, the smaller is this model's.
        weights = min(sizes)
    return ModelProfile(strong=weights >= _FEWEST_STRONG_WEIGHTS)
