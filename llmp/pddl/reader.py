"""Text to domains and problems, with every fault found in one pass.

A value comes back even from a faulty file, without its faulty parts, so callers must look at the issues' severities.
Only input past the limits raises, and then an `InputError`.
"""

from llmp.errors import Issue
from llmp.pddl.domain_reader import build_domain
from llmp.pddl.model import Domain, Problem
from llmp.pddl.problem_reader import build_problem
from llmp.pddl.syntax import read_definition
from llmp.pddl.tokens import Faults


def read_domain(text: str, file: str | None = None) -> tuple[Domain | None, list[Issue]]:
    faults = Faults(file)
    definition = read_definition(text, "domain", faults)
    return definition and build_domain(*definition, faults), faults.issues()


def read_problem(text: str, domain: Domain | None, file: str | None = None) -> tuple[Problem | None, list[Issue]]:
    """A domain's own faults are not reported again. With no domain, only what needs none is checked."""
    faults = Faults(file)
    definition = read_definition(text, "problem", faults)
    return definition and build_problem(*definition, domain, faults), faults.issues()
