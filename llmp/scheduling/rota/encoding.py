"""A rota as a CP-SAT model, with one yes or no for each person and slot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, gcd, lcm

from llmp.language.times.units import HOUR
from llmp.pddl.model import Number
from llmp.scheduling.rota.data import ANYONE, Person, Rota, Shifts, Tally
from llmp.scheduling.shared.sat import cp_model

_UNEVEN = Fraction(1, 10)


class Encoding:
    """The objective is the cost beyond `base_cost`, in units of `unit`."""

    def __init__(self, rota: Rota) -> None:
        self.model, self.rota = cp_model.CpModel(), rota
        self.works: dict[str, dict[str, cp_model.IntVar]] = {}
        self._costs: list[tuple[Number, cp_model.IntVar]] = []
        self._paid: Number = 0
        self._clashes: dict[int, list[list[str]]] = {}
        for name, person in rota.people.items():
            works = self.works[name] = {slot: self.model.new_bool_var("") for slot in person.open_slots}
            works |= {slot: self.model.new_int_var(1, 1, "") for slot in sorted(person.worked)}
            self._costs += [(price, works[slot]) for slot, price in person.prices.items() if slot in person.open_slots]
            self._add_days(person, works)
            self._add_rest(person, works)
            self._add_contract(person, works)
            for tally in person.tallies:
                self._add_tally(person, tally, works)
        self._add_cover()
        for one, other in rota.apart:
            for slot in self.works[one].keys() & self.works[other].keys() if one < other else ():
                self.model.add_at_most_one(self.works[one][slot], self.works[other][slot])
        self.unit = _unit(price for price, _ in self._costs)
        self.objective = _total([(price / self.unit, each) for price, each in self._costs])

    def cost(self, objective: float) -> Number:
        return self.rota.base_cost - self._paid + round(objective) * self.unit

    def shifts(self, solver: cp_model.CpSolver) -> Shifts:
        return {
            name: {slot for slot, each in works.items() if solver.value(each)} for name, works in self.works.items()
        }

    def hint(self, shifts: Shifts) -> None:
        self.model.clear_hints()  # type: ignore[no-untyped-call]
        for name, works in self.works.items():
            for slot in self.rota.people[name].open_slots:
                self.model.add_hint(works[slot], slot in shifts[name])

    def changes(self, earlier: Shifts) -> cp_model.LinearExpr:
        """How many shifts are taken away or added, up to a constant."""
        return _total(
            [
                (-1 if slot in earlier[name] else 1, each)
                for name, works in self.works.items()
                for slot, each in works.items()
            ]
        )

    def _add_days(self, person: Person, works: dict[str, cp_model.IntVar]) -> None:
        model, rota = self.model, self.rota
        on_day, on_weekend = defaultdict(list), defaultdict(set)
        for slot, each in works.items():
            on_day[rota.slots[slot].day - 1].append(each)
            on_weekend[rota.slots[slot].weekend].add(slot)
        days = [model.new_bool_var("") for _ in range(rota.days)]
        for day, is_on in enumerate(days):
            model.add_exactly_one([~is_on, *on_day[day]])
        for start in range(rota.days - person.longest_run):
            model.add_bool_or([~each for each in days[start : start + person.longest_run + 1]])
        # What begins after the first day goes on for long enough, or to the end.
        for run, shortest in ((days, person.shortest_run), ([~each for each in days], person.shortest_break)):
            for start in range(1, rota.days):
                for later in run[start + 1 : start + shortest]:
                    model.add_bool_or([run[start - 1], ~run[start], later])
        on_weekend.pop(0, None)
        if len(on_weekend) > person.most_weekends:
            weekends = {number: model.new_bool_var("") for number in on_weekend}
            for number, slots in on_weekend.items():
                for day in {rota.slots[slot].day for slot in slots}:
                    model.add_at_most_one(
                        [~weekends[number], *(works[each] for each in sorted(slots) if rota.slots[each].day == day)]
                    )
            model.add(sum(weekends.values()) <= person.most_weekends)

    def _add_rest(self, person: Person, works: dict[str, cp_model.IntVar]) -> None:
        if person.rest not in self._clashes:
            self._clashes[person.rest] = _clashes(self.rota, person.rest)
        for slots in self._clashes[person.rest]:
            self.model.add_at_most_one([works[slot] for slot in slots if slot in works])

    def _add_tally(self, person: Person, tally: Tally, works: dict[str, cp_model.IntVar]) -> None:
        amounts = {slot: amount for slot, amount in tally.amounts.items() if slot in works}
        unit = _unit(amounts.values())
        total = _total([(amount / unit, works[slot]) for slot, amount in amounts.items()])
        if tally.floor > 0 or tally.ceiling < sum(amounts.values()):
            self.model.add(total >= ceil(tally.floor / unit))
            self.model.add(total <= floor(tally.ceiling / unit))
        if tally.share is None:
            return
        (low, high), settled = tally.share, len(person.worked & amounts.keys())
        most = len({self.rota.slots[slot].day for slot in amounts})
        curve = [sum(range(max(low - count, count - high, 0) + 1)) for count in range(most + 1)]
        uneven = self.model.new_int_var(0, max(curve), "")
        # The curve is convex, so it is the highest of its segments.
        for count in range(most):
            self.model.add(uneven >= curve[count] + (curve[count + 1] - curve[count]) * (total - count))
        self.model.add(uneven >= min(curve))
        self._charge(_UNEVEN, uneven, curve[settled])

    def _add_contract(self, person: Person, works: dict[str, cp_model.IntVar]) -> None:
        if person.contract is None:
            return
        lengths = {slot: self.rota.slots[slot].length for slot in works}
        unit = gcd(person.contract, *lengths.values()) or 1
        gap = _total([(length // unit, works[slot]) for slot, length in lengths.items()]) - person.contract // unit
        # No mix of shifts comes closer than the nearest multiple of what their lengths have in common.
        step = gcd(*lengths.values()) or 1
        nearest = min(person.contract % step, -person.contract % step) // unit
        distance = self.model.new_int_var(nearest, (person.contract + sum(lengths.values())) // unit, "")
        self.model.add(distance >= gap)
        self.model.add(distance >= -gap)
        settled = abs(sum(lengths[slot] for slot in person.worked) - person.contract) // unit
        self._charge(Fraction(unit, HOUR), distance, settled)

    def _add_cover(self) -> None:
        model, rota = self.model, self.rota
        for need in rota.needs:
            able = [name for name, each in rota.people.items() if need.skill in each.skills]
            staffed = _total([(1, self.works[name][need.slot]) for name in able if need.slot in self.works[name]])
            settled = sum(need.slot in rota.people[name].worked for name in able)
            short = model.new_int_var(0, max(need.wanted - need.fewest, 0), "")
            extra = model.new_int_var(0, len(able) - min(need.wanted, 0), "")
            model.add(staffed + short - extra == need.wanted)
            model.add(staffed >= need.fewest)
            model.add(staffed <= need.most)
            self._charge(rota.short_cost, short, max(need.wanted - settled, 0))
            self._charge(rota.extra_cost * (need.skill == ANYONE), extra, max(settled - need.wanted, 0))

    def _charge(self, price: Number, amount: cp_model.IntVar, settled: int) -> None:
        self._costs.append((price, amount))
        self._paid += price * settled


def _clashes(rota: Rota, rest: int) -> list[list[str]]:
    """Groups of slots of which nobody works two: some of one day, with those of a later day that they all rule out."""
    groups: dict[tuple[int, tuple[str, ...]], list[str]] = defaultdict(list)
    for name, slot in rota.slots.items():
        ruled_out = defaultdict(list)
        for other, later in rota.slots.items():
            if later.day > slot.day and (later.start < slot.start + slot.length + rest or (name, other) in rota.bars):
                ruled_out[later.day].append(other)
        for others in ruled_out.values():
            groups[slot.day, tuple(others)].append(name)
    return [
        [
            *others,
            *(name for (on, more), names in groups.items() if on == day and {*more} >= {*others} for name in names),
        ]
        for day, others in groups
    ]


def _unit(numbers: Iterable[Number]) -> Fraction:
    """The greatest number of which all are whole multiples."""
    distinct = set(numbers)
    return Fraction(gcd(*(each.numerator for each in distinct)) or 1, lcm(*(each.denominator for each in distinct)))


def _total(terms: Sequence[tuple[Number, cp_model.IntVar]]) -> cp_model.LinearExpr:
    return cp_model.LinearExpr.weighted_sum([each for _, each in terms], [int(weight) for weight, _ in terms])
