"""Find out whether each installed planner really runs, by giving every one of its searches a one-step task."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

from llmp.errors import LlmpError
from llmp.pddl import model as m
from llmp.pddl.validator import validate
from llmp.solving.catalogue import Entry
from llmp.solving.features import profile_of
from llmp.solving.protocol import Limits
from llmp.solving.searches import Job, SearchError
from llmp.solving.solver import solve
from llmp.solving.worker import call_in_worker
from llmp.solving.workspace import Workspace

_SECONDS = 30
_OFF, _ON = m.Atom("off"), m.Atom("on")
_EFFECTS = (m.Effect(m.Add(_ON)), m.Effect(m.Delete(_OFF)))
_PLAIN = m.Domain(
    name="lamp", predicates={"off": (), "on": ()}, actions={"light": m.Action("light", (), _OFF, _EFFECTS)}
)
_LASTING = m.DurativeAction(
    "light", (), m.Comparison("=", m.Fluent("?duration"), 1), _OFF, m.TRUE, m.TRUE, (), _EFFECTS
)
_TIMED = replace(_PLAIN, actions={}, durative_actions={"light": _LASTING})
_PROBLEM = m.Problem(name="dark", domain_name="lamp", facts=frozenset({("off",)}), goal=_ON)


def faults(entries: Sequence[Entry]) -> dict[str, str]:
    """Why each installed entry that fails does so."""
    installed = [entry for entry in entries if entry.installed]
    with ThreadPoolExecutor() as pool:
        return {entry.name: fault for entry, fault in zip(installed, pool.map(_fault, installed), strict=True) if fault}


def _fault(entry: Entry) -> str | None:
    workspace = Workspace(_SECONDS)
    try:
        if entry.trial:
            call_in_worker(workspace, entry.trial)
        elif not entry.recognises:
            _try_searches(entry, workspace)
    except (SearchError, LlmpError) as error:
        return str(error)
    finally:
        workspace.close()
    return None


def _try_searches(entry: Entry, workspace: Workspace) -> None:
    domain = _TIMED if "durative-actions" in entry.only_with else _PLAIN
    job = Job(domain, _PROBLEM, profile_of(domain, _PROBLEM), Limits(seconds=_SECONDS), workspace, solver=solve)
    for search in entry.searches(job):
        outcome = search.run(Event())
        if not validate(job.domain, job.problem, outcome.steps).valid:
            raise SearchError(outcome.message or "it gave no valid plan for a task of one step")
