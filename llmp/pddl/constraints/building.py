"""Parts for rules that PDDL has no single word for."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.constraints.instances import MAX_INSTANCES
from llmp.pddl.counting import MoreThan
from llmp.pddl.logic import conjoin


def at_most(most: int, parameters: Sequence[m.Parameter], formula: m.Formula) -> m.Formula:
    """The formula holds for at most so many bindings of the parameters."""
    return m.Not(MoreThan(most, tuple(parameters), formula).spelt_out())


def at_most_of(most: int, formulas: Sequence[m.Formula]) -> m.Formula:
    """At most so many of the formulas hold."""
    if comb(len(formulas), most + 1) > MAX_INSTANCES:
        raise InputError(f"at most {most} of {len(formulas)} has more cases than the limit of {MAX_INSTANCES:,}")
    return conjoin(m.Not(conjoin(group)) for group in combinations(formulas, most + 1))
