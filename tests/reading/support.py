import json
from contextlib import nullcontext
from unittest.mock import patch

from llmp import pipeline
from llmp.reading.analogy import Analogy, Fit
from llmp.reading.options import ReadOptions
from tests.scripted import ScriptedModel

MUG = "The robot is in the hall. Bring the mug from the kitchen to the study."
START = "now: the robot is in hall"
ERRAND = "now: mug is in kitchen\ngoal: mug is in study"
NO_FAULTS = '{"faults": []}'


def read(text, *replies, domain="delivery", strong=False, by_analogy=False, **options):
    """Unless `by_analogy`, no example fits any clause, so that the replies alone make the reading."""
    model = ScriptedModel(*replies, takes_grammar=not strong)
    with nullcontext() if by_analogy else patch.object(Analogy, "read", return_value=Fit([], 0, 0)):
        return pipeline.translate(text, ReadOptions(domain=domain, model=model, **options)), model


def notes(*sentences, first=1):
    """Each sentence is its statements, a line each, or a whole entry."""
    entries = [{"statements": each.splitlines()} if isinstance(each, str) else each for each in sentences]
    return json.dumps({"sentences": [{"number": number, **each} for number, each in enumerate(entries, first)]})


def aside(words, reason="aside"):
    return {"unread": [{"words": words, "reason": reason}]}


def statements(result):
    return [line for each in result.reading for line in each.statements]
