"""The CP-SAT variables of one activity."""

from collections.abc import Iterator

from llmp.scheduling.activities.modes import Mode
from llmp.scheduling.activities.workload import Activity, Booking
from llmp.scheduling.shared.sat import cp_model


class Variables:
    """Each option is a mode together with how long it then takes from start to end, which pauses can stretch."""

    def __init__(self, model: cp_model.CpModel, name: str, activity: Activity, since: int, until: int) -> None:
        self._model, self.name, self._activity = model, name, activity
        allowed = (
            cp_model.Domain.from_intervals([list(run) for run in activity.starts])
            if activity.starts is not None
            else None
        )
        options = [
            (index, span, starts.intersection_with(allowed) if allowed is not None else starts)
            for index, mode in enumerate(activity.modes)
            for span, runs in mode.starts(since, until).items()
            for starts in [cp_model.Domain.from_intervals(runs)]
        ]
        options = [each for each in options if not each[2].is_empty()]
        anywhere = cp_model.Domain.from_values([])
        for _, _, starts in options:
            anywhere = anywhere.union_with(starts)
        self.start = model.new_int_var_from_domain(anywhere if options else cp_model.Domain(0, 0), name)
        self.present: cp_model.IntVar = model.new_constant(1) if activity.is_required else model.new_bool_var("")
        spans = sorted({span for _, span, _ in options}) or [0]
        self.size: cp_model.IntVar | int = (
            model.new_int_var_from_domain(cp_model.Domain.from_values(spans), "") if spans[1:] else spans[0]
        )
        self.end: cp_model.LinearExprT = model.new_int_var(0, until, "") if spans[1:] else self.start + spans[0]
        self.interval = self._interval(self.size, self.present)
        self._options = {(index, span): self._literal(len(options)) for index, span, _ in options}
        for index, span, starts in options if options[1:] else ():
            if starts.size() < anywhere.size():
                model.add_linear_expression_in_domain(self.start, starts).only_enforce_if(self._options[index, span])
            if spans[1:]:
                model.add(self.size == span).only_enforce_if(self._options[index, span])
        if len(options) != 1:
            model.add_exactly_one([*self._options.values(), ~self.present])
        self.modes: dict[int, cp_model.IntVar] = {}
        """For each mode that can be used at all, whether it is."""
        for index in dict.fromkeys(index for index, _ in self._options):
            self.modes[index] = self._any([taken for key, taken in self._options.items() if key[0] == index])

    def uses(self) -> Iterator[tuple[str, cp_model.IntervalVar, int, cp_model.IntVar]]:
        """Each resource that it may take up, with the interval, the amount and whether it does."""
        users: dict[tuple[str, int], list[int]] = {}
        for index in self.modes:
            for need in self._activity.modes[index].needs.items():
                users.setdefault(need, []).append(index)
        for (resource, amount), modes in users.items():
            if len(modes) == len(self.modes):
                yield resource, self.interval, amount, self.present
            else:
                taken = self._any([self.modes[index] for index in modes])
                spans = {span for index, span in self._options if index in modes}
                yield resource, self._interval(self.size if len(spans) > 1 else min(spans), taken), amount, taken

    def taken(self, mode: Mode) -> cp_model.IntVar | None:
        return next((taken for index, taken in self.modes.items() if self._activity.modes[index] is mode), None)

    def booking(self, solver: cp_model.CpSolver) -> Booking | None:
        index = next((index for index, taken in self.modes.items() if solver.value(taken)), None)
        if index is None:
            return None
        return Booking(solver.value(self.start), solver.value(self.end), self.name, self._activity.modes[index])

    def hints(self, booking: Booking) -> Iterator[tuple[cp_model.LinearExprT, int]]:
        span = booking.end - booking.start
        yield from ((self.start, booking.start), (self.size, span), (self.end, booking.end))
        for (index, its_span), taken in self._options.items():
            yield taken, self._activity.modes[index] is booking.mode and its_span == span
        yield from ((taken, self._activity.modes[index] is booking.mode) for index, taken in self.modes.items())

    def _interval(self, size: cp_model.IntVar | int, present: cp_model.IntVar) -> cp_model.IntervalVar:
        if isinstance(size, int):
            return self._model.new_optional_fixed_size_interval_var(self.start, size, present, "")
        return self._model.new_optional_interval_var(self.start, size, self.end, present, "")

    def _literal(self, options: int) -> cp_model.IntVar:
        return self.present if options == 1 else self._model.new_bool_var("")

    def _any(self, literals: list[cp_model.IntVar]) -> cp_model.IntVar:
        """Of literals that exclude each other."""
        if len(literals) in (1, len(self._options)):
            return self.present if literals[1:] else literals[0]
        self._model.add_exactly_one([*literals, ~(result := self._model.new_bool_var(""))])
        return result
