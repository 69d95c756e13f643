"""Whether a course of states keeps a constraint. This is what the operators mean."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.writer import write_number


class Stretch(NamedTuple):
    """States in a row that agree on a constraint's conditions. `cause` began it: a step's number, or words."""

    since: m.Number
    truths: tuple[bool, ...]
    cause: int | str | None = None

    @property
    def holds(self) -> bool:
        return self.truths[0]


class Breach(NamedTuple):
    """In `why`, `{0}` and `{1}` stand for the conditions. With no stretch to blame, something failed to happen."""

    why: str
    stretch: Stretch | None = None


def extend(history: list[Stretch], stretch: Stretch) -> None:
    if not history or history[-1].truths != stretch.truths:
        history.append(stretch)


def judge(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, *, ended: bool) -> Breach | None:
    """`now` is the time of the last state. Until the plan has `ended`, only what cannot be made good is a breach."""
    return _JUDGES[rule.operator](rule, history, now, ended)


def allowance(rule: m.Constraint) -> int:
    return int(rule.numbers[0]) if rule.numbers else 1


def rises(history: Sequence[Stretch]) -> list[Stretch]:
    return [stretch for stretch in history if stretch.holds]


def waits(history: Sequence[Stretch]) -> list[tuple[Stretch, Stretch | None]]:
    """Each time that the first condition starts to wait for the second, and the stretch that ends the wait."""
    found: list[tuple[Stretch, Stretch | None]] = []
    waiting = None
    for stretch in history:
        if waiting and stretch.truths[1]:
            found.append((waiting, stretch))
            waiting = None
        elif not waiting and stretch.truths == (True, False):
            waiting = stretch
    return [*found, (waiting, None)] if waiting else found


def _at_end(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    return Breach("{0} is false at the end") if ended and not history[-1].holds else None


def _always(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    return next((Breach("{0} is false", stretch) for stretch in history if not stretch.holds), None)


def _sometime(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    return Breach("{0} is never true") if ended and not rises(history) else None


def _at_most(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    extra = rises(history)[allowance(rule) :]
    return Breach("{0} is true once more than it may be", extra[0]) if extra else None


def _before(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    first = next((stretch for stretch in history if any(stretch.truths)), None)
    return Breach("{0} is true, and {1} has not been true before", first) if first and first.holds else None


def _after(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    """Also `always-within`, which limits the wait."""
    longest = rule.numbers[0] if rule.numbers else inf
    for start, end in waits(history):
        if (end.since if end else now) - start.since > longest or (ended and not end):
            limit = f"within {write_number(rule.numbers[0])}" if rule.numbers else "afterwards"
            return Breach(f"{{0}} is true, and {{1}} is not true {limit}", start)
    return None


def _within(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    first = next(iter(rises(history)), None)
    if first and first.since > rule.numbers[0]:
        return Breach(f"{{0}} is first true at time {write_number(first.since)}", first)
    if not first and (ended or now > rule.numbers[0]):
        return Breach(f"{{0}} is not true by time {write_number(rule.numbers[0])}")
    return None


def _hold(rule: m.Constraint, history: Sequence[Stretch], now: m.Number, ended: bool) -> Breach | None:
    """A state lasts until the next one, and the last for ever."""
    start, stop = (*rule.numbers, inf)[:2]
    lasts = [*(stretch.since for stretch in history[1:]), inf if ended or now >= start else now]
    for stretch, until in zip(history, lasts, strict=True):
        if not stretch.holds and until > start and max(stretch.since, start) < stop:
            return Breach(f"{{0}} is false at time {write_number(max(stretch.since, rule.numbers[0]))}", stretch)
    return None


_JUDGES: dict[m.Modality, Callable[[m.Constraint, Sequence[Stretch], m.Number, bool], Breach | None]] = {
    "at end": _at_end,
    "always": _always,
    "sometime": _sometime,
    "at-most-once": _at_most,
    "at-most-times": _at_most,
    "sometime-before": _before,
    "sometime-after": _after,
    "within": _within,
    "always-within": _after,
    "hold-during": _hold,
    "hold-after": _hold,
}
