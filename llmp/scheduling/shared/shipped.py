"""The solvers for schedules each hold one shipped PDDL model."""

from functools import cache

from llmp.domain.shipped import SHIPPED
from llmp.errors import UnavailableError
from llmp.files import read_text
from llmp.pddl.model import Domain
from llmp.pddl.reader import read_domain


def require_shipped(domain: Domain, folder: str, file: str = "domain.pddl") -> None:
    """A proof about the shipped model says nothing about a changed copy."""
    if domain != _shipped(folder, file):
        raise UnavailableError(f"it takes only the unchanged domain {domain.name}")


@cache
def _shipped(folder: str, file: str) -> Domain | None:
    return read_domain(read_text(SHIPPED / folder / file))[0]
