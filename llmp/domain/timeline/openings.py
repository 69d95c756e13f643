"""When the facts that the rules name hold, with what repeats laid out for as long as the work could take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from math import lcm
from typing import Any, cast

from llmp.domain.rules import Derived
from llmp.domain.symbols import Call, Constant
from llmp.domain.timeline.rule_terms import TimeTerms
from llmp.domain.timeline.spells import MONTH
from llmp.domain.timeline.windows import common, gaps, narrowed, total
from llmp.domain.values import Term
from llmp.errors import InputError
from llmp.language.times.units import DAY, FOREVER, Span

MAX_DAYS = 1461
"""How long after the last day that a task names its hours may go on repeating."""

# For each output, a letter for each argument: anything, a number of seconds, or a period.
_SHAPES = {
    **{"only_during": ("..ss",), "not_during": (".ss",), "only_in_period": (".p", ".p."), "never_in_period": (".p",)},
    **{"at_marks": (".s",), "needs_open": ("...",), "takes_time": ("..s",)},
}


class Openings:
    """What the rules in `file` derived about times."""

    def __init__(self, derived: Derived, times: TimeTerms, file: str) -> None:
        self._times = times
        self._derived = cast(Mapping[str, Sequence[Any]], derived)
        for name, shapes in _SHAPES.items():
            if not all(any(self._fits(terms, shape) for shape in shapes) for terms in derived[name]):
                kind = "the second is a period" if "p" in shapes[0] else "times are whole seconds"
                raise InputError(f"{file}: {name} takes {len(shapes[0])} arguments, of which {kind}")
        self._periods: dict[Term, dict[tuple[int, bool], None]] = defaultdict(dict)
        for name in ("only_in_period", "never_in_period"):
            for fact, number, *_ in self._derived[name]:
                self._periods[fact][number, name == "only_in_period"] = None
        self._needs: dict[tuple[Term, Term], set[Term]] = defaultdict(set)
        for activity, way, fact in derived["needs_open"]:
            self._needs[activity, way] |= {fact} if fact in self._periods else set()
        self._spans: dict[tuple[int, bool, int], list[Span]] = {}
        self._rhythms: dict[frozenset[Term], tuple[int, int, int]] = {}
        self._marks = {fact: step for fact, step in self._derived["at_marks"] if step > 0}

    def findings(self) -> Iterator[tuple[str, tuple[Term, ...]]]:
        """Each way of doing an activity that is longer than any of its openings, and whether the days may run out."""
        for activity, way, length, facts in self._work():
            if 0 < self._rhythm(facts)[2] < length:
                yield "outlasts", (_given(activity), _given(way))
        if self._horizon()[1]:
            yield "past_horizon", ()

    def overlaps(self) -> Iterator[tuple[Term, str, str]]:
        """Whoever has two periods of which it is unclear whether they add up or narrow each other, and their words."""
        stated: dict[tuple[Term, Term], list[int]] = defaultdict(list)
        for fact, number, *who in self._derived["only_in_period"]:
            stated[fact, who[0] if who else ""] += [number] if who else []
        for (_, owner), numbers in stated.items():
            for pair in combinations(sorted(numbers), 2):
                (one, its), (other, theirs) = (self._times.periods[each] for each in pair)
                first, second = (self._laid_out(each, True, self._times.last_day + MONTH) for each in pair)
                if {its.names, theirs.names} != {"days", "hours"} and first != second and common(first, second):
                    yield owner, ", ".join(one.words), ", ".join(other.words)

    def assumptions(self) -> list[str]:
        """A bare weekday that is taken once, where the schedule could reach the next."""
        once = {number for periods in self._periods.values() for number, is_only in periods if not is_only}
        periods = [self._times.periods[number] for number in sorted(once)]
        words = [", ".join(mention.words) for mention, times in periods if any(each.is_bare for each in times.spells)]
        if not words or (self._horizon()[0] < 9 and self._times.last_day < 7):
            return []
        return [f'"{words[0]}" holds once. Say "Mondays" or "every Monday" for a day that repeats.']

    def _horizon(self) -> tuple[int, bool]:
        """The last day to lay out, and whether the work might need more.

        After the last day named, the calendar only repeats. So if the work can be done at all, it can be done one
        activity after another from then on, each waiting at most one cycle for each opening's worth of it.
        """
        needed: dict[Term, int] = defaultdict(int)
        for activity, _, length, facts in self._work():
            cycle, open_time, _ = self._rhythm(facts)
            waits = cycle * DAY * max(-(-length // open_time), 1) if open_time else 0
            needed[activity] = max(needed[activity], waits + length + max(self._marks.values(), default=0))
        days = -(-sum(needed.values()) // DAY) + 1
        return self._times.last_day + min(days, MAX_DAYS), days > MAX_DAYS and bool(
            self._marks or self._cycles(self._periods)
        )

    def windows(self) -> dict[Term, list[Span]]:
        """What repeats does so up to the horizon, after which its fact is false."""
        last, is_cut_short = self._horizon()
        only: dict[Term, dict[Term, list[Span]]] = defaultdict(lambda: defaultdict(list))
        never: dict[Term, list[Span]] = defaultdict(list)
        for name in ("only_during", "not_during"):
            for fact, *key, start, stop in self._derived[name]:
                (only[fact][key[0]] if key else never[fact]).append((max(start, 0), stop))
        end = self._times.timeline.calendar.at(last + 1)
        result = {fact: [(end, FOREVER)] if is_cut_short else [] for (fact,) in self._derived["at_horizon"]}
        for fact in {*only, *never, *self._periods, *self._marks}:
            windows = common(self._in_periods(fact, last), narrowed(only[fact].values()))
            windows = common(windows, gaps(never[fact], FOREVER))
            if step := self._marks.get(fact):
                windows = common(windows, [(0, end)])
                windows = [(time, time + 1) for a, b in windows for time in range(a + -a % step, b, step)]
            result[fact] = windows
        return result

    def _fits(self, terms: Sequence[Term], shape: str) -> bool:
        return len(terms) == len(shape) and all(
            kind == "." or (isinstance(term, int) and (kind == "s" or term in self._times.periods))
            for term, kind in zip(terms, shape, strict=True)
        )

    def _work(self) -> Iterator[tuple[Term, Term, int, frozenset[Term]]]:
        for activity, way, length in self._derived["takes_time"]:
            yield activity, way, length, frozenset(self._needs[activity, way])

    def _rhythm(self, facts: frozenset[Term]) -> tuple[int, int, int]:
        """In how many days these facts repeat, for how long they hold together in those, and their longest opening."""
        if facts not in self._rhythms:
            cycles = self._cycles(facts)
            # Months fall into step with weeks only over years.
            cycle = 366 if MONTH in cycles else lcm(*cycles) if cycles else 0
            settled = self._times.last_day + 2
            last = settled + 2 * cycle + 1
            windows = reduce(common, (self._in_periods(fact, last) for fact in facts), [(0, FOREVER)])
            sample = self._times.timeline.calendar.at(settled), self._times.timeline.calendar.at(settled + cycle)
            open_time, longest = total(common(windows, [sample])), max((e - s for s, e in windows), default=0)
            self._rhythms[facts] = cycle, open_time, FOREVER if 0 < open_time == total([sample]) else longest
        return self._rhythms[facts]

    def _cycles(self, facts: Iterable[Term]) -> set[int]:
        periods = (each for fact in facts for each in self._periods.get(fact, ()))
        return {cycle for number, weekly in periods for cycle in self._times.periods[number][1].cycles(weekly)}

    def _in_periods(self, fact: Term, last: int) -> list[Span]:
        periods = self._periods.get(fact, {})
        only = narrowed(self._laid_out(number, True, last + 1) for number, is_only in periods if is_only)
        never = [span for number, is_only in periods if not is_only for span in self._laid_out(number, False, last + 1)]
        end = self._times.timeline.calendar.at(last + 1) if self._cycles([fact]) else FOREVER
        return common(only, gaps(never, end))

    def _laid_out(self, number: int, weekly: bool, last: int) -> list[Span]:
        if (key := (number, weekly, last)) not in self._spans:
            spans = self._times.periods[number][1].spans(last, weekly, self._times.timeline.calendar)
            self._spans[key] = [(max(start, 0), end) for _, start, end in spans]
        return self._spans[key]


def _given(term: Term) -> Term:
    """A term that the rules gave, as a term to give them."""
    if not isinstance(term, tuple):
        return term
    head = (Call(term[0]),) if term and isinstance(term[0], Constant) else ()
    return (*head, *map(_given, term[len(head) :]))
