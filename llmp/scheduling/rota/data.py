"""A problem of the rota model as plain values. Times are in seconds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from llmp.errors import UnavailableError
from llmp.pddl.model import Number, Problem
from llmp.scheduling.shared.contents import Contents

ANYONE = "anyone"
_COUNTERS = ("staffed", "total", "minutes", "rested-at", "last-day", "run", "last-weekend", "weekends")

Shifts = Mapping[str, Collection[str]]
"""The slots that each person works."""


@dataclass(frozen=True, kw_only=True)
class Slot:
    day: int
    start: int
    length: int
    weekend: int


@dataclass(frozen=True, kw_only=True)
class Need:
    slot: str
    skill: str
    fewest: int
    wanted: int
    most: int


@dataclass(frozen=True, kw_only=True)
class Tally:
    """One person's sum over some slots. `share` is the range that costs nothing."""

    amounts: Mapping[str, Number]
    floor: Number
    ceiling: Number
    share: tuple[int, int] | None


@dataclass(frozen=True, kw_only=True)
class Person:
    """`worked` are slots that are settled, and `open_slots` those that they could be given."""

    skills: frozenset[str]
    worked: frozenset[str]
    open_slots: tuple[str, ...]
    tallies: tuple[Tally, ...]
    prices: Mapping[str, Number]
    contract: int | None
    rest: int
    longest_run: int
    shortest_run: int
    shortest_break: int
    most_weekends: int


@dataclass(frozen=True, kw_only=True)
class Rota:
    """`base_cost` is the cost with only the settled slots. The model's counters are taken to agree with those."""

    days: int
    slots: Mapping[str, Slot]
    people: Mapping[str, Person]
    needs: tuple[Need, ...]
    bars: frozenset[tuple[str, ...]]
    apart: tuple[tuple[str, ...], ...]
    short_cost: Number
    extra_cost: Number
    base_cost: Number


def read_rota(problem: Problem) -> Rota:
    contents = Contents(problem)
    goals = [("covered", each) for each in contents.named("need")]
    goals += [("in-order", each) for each in contents.named("person")]
    contents.goals(("covered", "in-order"), ("running",), goals)
    slots = {name: _slot(contents, name) for name in contents.named("slot")}
    slots = dict(sorted(slots.items(), key=lambda item: (item[1].day, item[1].start)))
    _check(contents, slots)
    needs = tuple(
        Need(slot=slot, skill=skill, **{key: contents.whole(key, need) for key in ("fewest", "wanted", "most")})
        for slot, skill, need in contents.facts("asks")
    )
    return Rota(
        days=contents.whole("days"),
        slots=slots,
        people=_people(contents, slots),
        needs=needs,
        bars=frozenset(contents.facts("bars")),
        apart=tuple(contents.facts("apart")),
        short_cost=contents.number("short-cost"),
        extra_cost=contents.number("extra-cost"),
        base_cost=problem.values.get(("total-cost",), 0),
    )


def _slot(contents: Contents, name: str) -> Slot:
    return Slot(
        day=contents.whole("day", name),
        start=contents.seconds("begins", name),
        length=contents.seconds("length", name),
        weekend=contents.whole("weekend", name),
    )


def _people(contents: Contents, slots: Mapping[str, Slot]) -> dict[str, Person]:
    counted, kept, skills, worked = map(contents.grouped, ("counts", "keeps", "has", "worked"))
    amounts = {name: {slot: contents.number("amount", name, slot) for slot in each} for name, each in counted.items()}
    running = [name for name, slot in slots.items() if _is_running(contents, name, slot)]
    prices: dict[str, dict[str, Number]] = {name: {} for name in contents.named("person")}
    for name, slot, wish in contents.facts("touches"):
        prices[name][slot] = prices[name].get(slot, 0) + contents.number("price", wish)

    def tally(name: str, of: str) -> Tally:
        floor, ceiling = contents.number("floor", name, of), contents.number("ceiling", name, of)
        is_shared = contents.holds("shares", name, of)
        share = (contents.whole("low-share", name, of), contents.whole("high-share", name, of)) if is_shared else None
        if share and (share[0] > share[1] or set(amounts.get(of, {}).values()) - {1}):
            raise UnavailableError("it needs each share to be a range, of a tally that counts slots")
        return Tally(amounts=amounts.get(of, {}), floor=floor, ceiling=ceiling, share=share)

    def person(name: str) -> Person:
        last_day = contents.whole("last-day", name)
        return Person(
            skills=frozenset(skills[name]),
            worked=frozenset(worked[name]),
            open_slots=tuple(s for s in running if slots[s].day > last_day and not contents.holds("barred", name, s)),
            tallies=tuple(tally(name, each) for each in kept[name]),
            prices=prices[name],
            contract=contents.seconds("contract", name) if contents.holds("contracted", name) else None,
            rest=contents.seconds("rest", name),
            longest_run=contents.whole("longest-run", name),
            shortest_run=contents.whole("shortest-run", name),
            shortest_break=contents.whole("shortest-break", name),
            most_weekends=contents.whole("most-weekends", name),
        )

    return {name: person(name) for name in prices}


def _is_running(contents: Contents, name: str, slot: Slot) -> bool:
    """Whether the slot can still be worked from its start."""
    windows = [window for window in contents.windows("running", name) if window[1] - window[0] >= slot.length]
    if windows not in ([], [(slot.start, slot.start + slot.length)]):
        raise UnavailableError(f"it needs {name} to be running for just its own hours")
    return bool(windows)


def _check(contents: Contents, slots: Mapping[str, Slot]) -> None:
    """The rules give nothing else, but PDDL that was written by hand may."""
    values, weekends = contents.problem.values, [slot.weekend for slot in slots.values() if slot.weekend]
    is_regular = (
        all(1 <= slot.day <= contents.whole("days") and slot.length > 0 for slot in slots.values())
        and weekends == sorted(weekends)
        and all(slots[first].day < slots[later].day for first, later in contents.facts("bars"))
        and all(one != other and contents.holds("apart", other, one) for one, other in contents.facts("apart"))
        and all(contents.holds("has", name, ANYONE) for name in contents.named("person"))
        and all(contents.holds("keeps", *pair) for pair in contents.facts("shares"))
        and sorted(need for _, _, need in contents.facts("asks")) == sorted(contents.named("need"))
        and all(value >= 0 for key, value in values.items() if key[0] not in ("price", "total-cost"))
        and (contents.facts("worked") or not any(value for key, value in values.items() if key[0] in _COUNTERS))
    )
    if not is_regular:
        raise UnavailableError("it takes only rotas of the shape that the domain's rules give")
