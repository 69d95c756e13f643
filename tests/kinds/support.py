"""Tasks from statements, with no model."""

from fractions import Fraction
from functools import cache

import llmp
from llmp.domain.building import build
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback
from llmp.scheduling import kinds
from llmp.solving.protocol import Limits
from tests.scripted import ScriptedModel


def plan(lines, domain, **options):
    return llmp.plan(lines if isinstance(lines, str) else "\n".join(lines), domain, model=ScriptedModel(), **options)


def scene_of(lines, domain):
    passages, strays = parse_readback(lines if isinstance(lines, str) else "\n".join(lines), _folder(domain).forms)
    draft = build(_folder(domain), [statement for each in passages for statement in each.statements])
    assert draft.scene and not strays, (draft.questions, strays)
    return draft.scene


@cache
def _folder(domain):
    return open_domain(domain)[0]


def replay(scene, steps):
    """The cost, or None if the validator rejects the steps."""
    return kinds.validate(scene.folder.pddl, scene.problem, steps).cost


def best(scene):
    """The proven least cost, or None where there is proven to be no plan."""
    outcome = kinds.solve(scene.folder.pddl, scene.problem, quality="optimal")
    assert outcome.status == "unsolvable" or outcome.optimal, outcome.message
    return None if outcome.status == "unsolvable" else Fraction(outcome.cost)


def closest(result, lines, **options):
    """The outcome that keeps most of the result's plan under the new statements, with its steps' texts."""
    scene = scene_of(lines, result.domain)
    kind = kinds.kind_of(scene.folder.pddl)
    outcome = kind.closest(scene, result.scene, result.plan, Limits(), **options)
    assert outcome.status != "solved" or replay(scene, outcome.steps) is not None
    return outcome, [step.text for step in kind.lay_out(scene, outcome.steps)[1]]
