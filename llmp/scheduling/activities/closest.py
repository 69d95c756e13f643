"""The schedule for a changed task that moves the fewest steps of an earlier one."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import TYPE_CHECKING

from llmp.domain.forms import quote
from llmp.domain.scene import Scene
from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.units import DAY, MINUTE
from llmp.pddl.model import Number, PlanStep
from llmp.scheduling.activities.cpsat import Answer, optimise, outcome_of, require_standard
from llmp.scheduling.activities.greedy import first_schedule, in_order, in_smallest_rooms, shifted_left
from llmp.scheduling.activities.layout import Doing, Names, doings
from llmp.scheduling.activities.modes import NEVER
from llmp.scheduling.activities.problems import exact, read_workload
from llmp.scheduling.activities.workload import Booking, Workload
from llmp.solving.protocol import Limits, Outcome

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar, LinearExprT

    from llmp.scheduling.activities.encoding import Encoding


def closest(
    scene: Scene,
    before: Scene,
    plan: Sequence[PlanStep],
    limits: Limits,
    *,
    started: Collection[PlanStep] = (),
    now: int | None = None,
    avoid: Collection[PlanStep] = (),
) -> Outcome:
    """A step has moved if its start, its end or whoever does it differs. Started work may still end at another time."""
    from llmp.scheduling.activities.encoding import Encoding
    from llmp.scheduling.shared.sat import cp_model

    require_standard(scene.folder.pddl)
    deadline, shift = time.monotonic() + limits.seconds * 0.9, _shift(before.calendar, scene.calendar)
    old = [replace(each, start=exact(each.start) + shift, end=exact(each.end) + shift) for each in doings(plan)]
    times = [Fraction(now or 0, MINUTE), *(time for each in old for time in (each.start, each.end))]
    workload = read_workload(scene.problem, [max(each, 0) for each in times])
    since, names = max(int(times[0] / workload.tick), 0), (Names(before), Names(scene))
    matched = [(each, _booking(each, workload, *names)) for each in old]
    begun = [booking for each, booking in matched if any(step in started for step in each.steps)]
    if any(booking is None for booking in begun):
        return Outcome(status="unsolvable")
    earlier, fixed = [booking for _, booking in matched if booking], list(filter(None, begun))
    avoided = [booking for each, booking in matched if booking and any(step in avoid for step in each.steps)]
    if clash := _clash(scene, workload, fixed):
        return Outcome(status="unsolvable", message=clash)
    workload = _from_now(workload, fixed, since)

    encoding = Encoding(workload, at_least=max((each.end for each in earlier), default=0))
    for booking in (each for each in fixed if each.trip):
        encoding.model.add_bool_or(_is_kept(encoding, booking))
    for taken, departure, trip in encoding.legs:
        runs = [[since, NEVER], *([each.start] * 2 for each in fixed if each.trip == trip)]
        encoding.model.add_linear_expression_in_domain(departure, cp_model.Domain.from_intervals(runs)).only_enforce_if(
            taken
        )
    for booking in avoided:
        _forbid(encoding, booking)
    encoding.aims.insert(0, -sum(_is_kept(encoding, booking) for booking in earlier))
    usable = {each.activity: each for each in earlier if each.activity}
    mended = None if avoided else first_schedule(workload, usable)
    encoding.hint(mended or list(usable.values()))
    answer = optimise(workload, encoding, limits, deadline, has_answer=bool(mended))
    answer = Answer("feasible", mended) if mended and answer.status == "unknown" else replace(answer, bound=None)
    answer = replace(answer, bookings=in_order(answer.bookings))
    if not avoided:
        places = {_place(each) for each in earlier}
        staying = [each for each in answer.bookings if _place(each) in places or each.start < since]
        tidy = shifted_left(workload, answer.bookings, staying, since)
        answer = replace(answer, bookings=in_smallest_rooms(workload, tidy, [b for b in tidy if _place(b) in places]))
    return outcome_of(scene.problem, workload, answer, replace(limits, seconds=deadline - time.monotonic()))


def _shift(before: Calendar, after: Calendar) -> Number:
    """What to add to an earlier time, in minutes, if the first day has changed."""
    if (then := before.datetime(0)) and (origin := after.datetime(0)):
        return Fraction(round(then.timestamp() - origin.timestamp()), MINUTE)
    first, other = before.first_day, after.first_day
    return (first.number - other.number) * DAY // MINUTE if first and other and first.family == other.family else 0


def _booking(doing: Doing, workload: Workload, before: Names, after: Names) -> Booking | None:
    """The same in the changed task, if it still has that activity and that choice. Its times need not be possible."""
    start, end = int(doing.start / workload.tick), int(doing.end / workload.tick)
    if doing.trip:
        source, target = (after.find(before.key(place)) or "" for place in doing.trip)
        route, trip = workload.route, (source, target)
        return Booking(start, end, None, route.mode(trip), trip) if route and trip in route.distances else None
    name = after.find(before.key(doing.activity))
    if name is None:
        return None
    # What was chosen may now be needed, and the other way round.
    had, chosen = (
        before.labels(before.resources(doing.activity, doing.choice)),
        before.labels(before.members(doing.choice)),
    )
    for mode in workload.activities[name].modes:
        if after.labels(after.members(mode.choice)) <= had and chosen <= after.labels(mode.needs):
            return Booking(start, end, name, mode)
    return None


def _clash(scene: Scene, workload: Workload, started: Sequence[Booking]) -> str:
    """Why what has started cannot stand, where one or two steps show that."""
    ends = {}
    for each in started:
        found = each.mode.earliest(each.start)
        if each.activity and (found is None or found[0] != each.start):
            name = scene.label((scene.made_from.get(each.activity) or (each.activity,))[0])
            may_pause = any(form.name == "may_pause" for form in scene.folder.forms) and not each.mode.pauses
            advice = f' If it may stop and go on later, say "{quote(name)} can pause".' if may_pause else ""
            return f"{scene.label(each.activity)} has started, and can no longer run to its end.{advice}"
        ends[each.activity] = found[1] if found else each.end
    for first, second in permutations([each for each in started if each.activity], 2):
        needs, capacities = first.mode.needs, workload.capacities
        shares = any(n + second.mode.needs.get(resource, 0) > capacities[resource] for resource, n in needs.items())
        is_held_up = first.start <= second.start < ends[first.activity]
        if is_held_up and (shares or (first.activity, second.activity) in workload.precedences):
            one, other = (scene.label(each.activity or "") for each in (first, second))
            return (
                f'{other} counts as started, but has to wait for {one}. If it has not begun, say "not started: step N".'
            )
    return ""


def _from_now(workload: Workload, started: Sequence[Booking], since: int) -> Workload:
    activities, begun = {}, {each.activity: each for each in started}
    for name, activity in workload.activities.items():
        first, last = (begun[name].start,) * 2 if name in begun else (since, NEVER)
        runs = [(0, NEVER)] if activity.starts is None else activity.starts
        starts = [(max(a, first), min(b, last)) for a, b in runs if a <= last and first <= b]
        if name in begun:
            activity = replace(activity, modes=(begun[name].mode,), is_required=True)
        activities[name] = replace(activity, starts=starts)
    return replace(workload, activities=activities)


def _place(booking: Booking) -> tuple[object, ...]:
    return booking.activity, booking.trip, booking.start, booking.end, booking.mode.choice


def _is_kept(encoding: "Encoding", booking: Booking) -> "IntVar":
    model = encoding.model
    is_kept, ways = model.new_bool_var(""), []
    for taken, start, end in _candidates(encoding, booking):
        ways.append(way := model.new_bool_var(""))
        model.add_implication(way, taken)
        model.add(start == booking.start).only_enforce_if(way)
        model.add(end == booking.end).only_enforce_if(way)
    model.add_bool_or([*ways, ~is_kept])
    return is_kept


def _forbid(encoding: "Encoding", booking: Booking) -> None:
    for taken, start, _ in _candidates(encoding, booking):
        encoding.model.add(start != booking.start).only_enforce_if(taken)


def _candidates(encoding: "Encoding", booking: Booking) -> list[tuple["IntVar", "IntVar", "LinearExprT"]]:
    """Whether the same thing is done in the same way, with its start and its end."""
    if booking.activity is None:
        return [
            (taken, start, start + booking.mode.length) for taken, start, trip in encoding.legs if trip == booking.trip
        ]
    variables = encoding.variables[booking.activity]
    taken = variables.taken(booking.mode)
    return [] if taken is None else [(taken, variables.start, variables.end)]
