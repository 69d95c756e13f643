from functools import cache

import llmp
from tests.execution.support import Search
from tests.scripted import ScriptedModel

FLAT = """
hall connects to lab, yard. lab connects to study. yard connects to shed. shed connects to study
now: the robot is in hall
now: mug, plate are in hall
the robot can carry 2
goal: mug, plate are in study
"""


@cache
def planned(text, domain="delivery", **options):
    return llmp.plan(text, domain, model=ScriptedModel(), **options)


def revised(result, text, **options):
    return llmp.revise(result, text, model=ScriptedModel(), **options)


def asked(result, question, **options):
    return llmp.ask(result, question, model=ScriptedModel(), **options)


def texts(result):
    return [step.text for step in result.steps]


def changed(result, kind):
    return [change.text for change in result.changes if change.kind == kind]


QUICK = {"backend": Search()}
"""For tasks whose steps all cost 1, where only the outcome is tested."""
