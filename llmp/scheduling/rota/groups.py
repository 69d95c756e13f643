"""Better a large rota a few people at a time. On the whole of it, CP-SAT gains only slowly."""

import random
import time
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from llmp.pddl.model import Number
from llmp.scheduling.rota.data import Rota, Shifts
from llmp.scheduling.rota.encoding import Encoding
from llmp.scheduling.shared.cpsat import Patience, run
from llmp.solving.protocol import Limits

_LARGEST_GROUP = 6
# In CP-SAT's own measure, which does not depend on the machine's load.
_EFFORT = 0.1
_PLAIN: dict[str, Any] = {"num_workers": 1, "cp_model_probing_level": 0, "symmetry_level": 0}


def improve(whole: Encoding, shifts: Shifts, bound: Number, limits: Limits, patience: Patience) -> tuple[Shifts, bool]:
    """A rota that is no worse, and whether its cost is down to the bound.

    Each sweep deals everyone into groups anew. After a sweep without a gain, the groups grow.
    """
    rota, chance, names, size = whole.rota, random.Random(0), list(whole.works), 2
    started = gained_at = time.monotonic()
    if (cost := _cost(whole, shifts, limits)) is None:
        return shifts, False
    while size <= _LARGEST_GROUP:
        chance.shuffle(names)
        before = cost
        for first in range(0, len(names), size):
            until = min(started + limits.seconds, started + patience.since_first, gained_at + patience.since_last)
            if cost <= bound or limits.stop.is_set() or time.monotonic() > until:
                return shifts, cost <= bound
            left = replace(limits, seconds=until - time.monotonic())
            own, gain = _regroup(_part(rota, shifts, names[first : first + size]), shifts, left)
            shifts, cost = {**shifts, **own}, cost - gain
            gained_at = time.monotonic() if gain else gained_at
        size += cost == before
    return shifts, cost <= bound


def _regroup(part: Rota, shifts: Shifts, limits: Limits) -> tuple[Shifts, Number]:
    encoding = Encoding(part)
    encoding.model.minimize(encoding.objective)
    present = _cost(encoding, shifts, limits)
    effort = {"linearization_level": 2, "max_deterministic_time": _EFFORT, **_PLAIN}
    status, best = run(encoding.model, limits, Patience(), **effort)
    if present is None or status == "unknown" or (cost := encoding.cost(best.objective_value)) > present:
        return {}, 0
    return encoding.shifts(best), present - cost


def _cost(encoding: Encoding, shifts: Shifts, limits: Limits) -> Number | None:
    """None if time runs out. The shifts stay in the model as its hint."""
    encoding.hint(shifts)
    status, solver = run(encoding.model, limits, Patience(), fix_variables_to_their_hinted_value=True, **_PLAIN)
    return encoding.cost(solver.objective_value) if status == "optimal" else None


def _part(rota: Rota, shifts: Shifts, group: Collection[str]) -> Rota:
    """What these people have to do, given what the others do."""
    others = [name for name in rota.people if name not in group]
    staffed = Counter((slot, skill) for name in others for slot in shifts[name] for skill in rota.people[name].skills)
    needs = tuple(
        replace(need, fewest=need.fewest - count, wanted=need.wanted - count, most=need.most - count)
        for need in rota.needs
        for count in [staffed[need.slot, need.skill]]
    )
    people = {}
    for name in group:
        taken = {slot for one, other in rota.apart if one == name and other in others for slot in shifts[other]}
        person = rota.people[name]
        people[name] = replace(person, open_slots=tuple(slot for slot in person.open_slots if slot not in taken))
    return replace(rota, people=people, needs=needs, apart=tuple(pair for pair in rota.apart if {*pair} <= {*group}))
