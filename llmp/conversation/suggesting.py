"""When there is no plan: the smallest changes that would give one, each checked by solving."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmp import pipeline
from llmp.conversation.amending import alone, revisable, said_since, settled, standing_reading
from llmp.conversation.changes import measure
from llmp.conversation.forms import FORGET
from llmp.conversation.progress import UnclearProgressError
from llmp.conversation.replanning import Replanning
from llmp.domain.facts import standing
from llmp.domain.forms import Statement
from llmp.domain.objects import Objects
from llmp.domain.plan_rules.forms import is_about_plan, is_rule
from llmp.domain.statements import Passage
from llmp.domain.values import VALUE_KINDS
from llmp.errors import LlmpError
from llmp.inputs.unread_days import shuts_unread_days
from llmp.language.numbers import whole_number
from llmp.language.times.saying import say_duration
from llmp.language.words import mentioned
from llmp.llm.usage import Usage
from llmp.outcomes import with_outcome
from llmp.reading.claims import Part
from llmp.results import Suggestion
from llmp.solution import Progress, Solution, SolveOptions

MAX_SECONDS = 8
_MAX_SUGGESTIONS = 4
_LARGEST_STEP = 4


def with_suggestions(result: Solution, solving: SolveOptions, replanning: Replanning | None = None) -> Solution:
    """`replanning` holds what has started, if anything has."""
    if result.confirmed().status != "unsolvable" or not (result.folder and result.understood.parts):
        return result
    trials = _Trials(result, solving, replanning)
    return replace(result, suggestions=list(itertools.islice(trials.suggestions(), _MAX_SUGGESTIONS)))


class _Trials:
    """Experiments on a task that has no plan, all within one allowance of time."""

    def __init__(self, result: Solution, solving: SolveOptions, replanning: Replanning | None) -> None:
        self._result, self._solving, self._replanning = result, solving, replanning
        self._folder, self._reading = revisable(result)[1], replace(standing_reading(result), findings=())
        self._deadline = time.monotonic() + min(solving.timeout, MAX_SECONDS)
        claims = list(map(alone, standing(self._reading.statements)))
        fixed = {str(s) for part in self._reading.parts if shuts_unread_days(part.sentence) for s in part.statements}
        claims = [each for each in claims if str(each) not in fixed]
        self._claims = [each for each in claims if is_rule(each) or not is_about_plan(each)]
        cited = [part for part in self._reading.parts if part.sentence in (result.explanation or "")]
        self._cited = {str(alone(c)) for p in cited for s in p.statements for c in s.split()}

    def suggestions(self) -> Iterator[Suggestion]:
        """Easing a statement comes before dropping it, and giving up a goal comes last."""
        cited = [claim for claim in self._claims if str(claim) in self._cited]
        cited.sort(key=lambda claim: not self._is_soft(claim))
        others = [claim for claim in self._claims if str(claim) not in self._cited]
        goals = [claim for claim in (*cited, *others) if claim.form.is_goal and not is_rule(claim)]
        changes = itertools.chain(
            map(self._eased, (claim for claim in cited if claim not in goals)),
            itertools.islice(filter(None, map(self._added, self._links())), 1),
            map(self._eased, (claim for claim in others if claim not in goals and self._may_matter(claim))),
            map(self._eased, goals),
        )
        has_found = False
        for suggestion in filter(None, changes):
            has_found = True
            yield suggestion
        if not has_found and (several := self._several()):
            yield several

    def _is_soft(self, claim: Statement) -> bool:
        return is_rule(claim) or self._folder.roles.get(claim.form.name) == "deadline"

    def _may_matter(self, claim: Statement) -> bool:
        """In a timetable, the cited sentences conflict by themselves. Only more of something may still help."""
        has_count = any(slot.value_kind == "count" for slot in claim.form.slots)
        return has_count or is_rule(claim) or not self._cited or not self._folder.pddl.is_own_model

    def _eased(self, claim: Statement) -> Suggestion | None:
        forget = _forget(claim)
        without = self._try([forget])
        before = self._replanning.earlier.understood.statements if self._replanning else []
        undoing = {(each.form.name, *each.filled()) for each in standing(before)} if self._is_all_news(claim) else ()
        for other in self._milder(claim, without):
            if (other.form.name, *other.filled()) in undoing:
                break
            if found := self._try([forget, other]):
                return _suggestion(f'Make it "{other}" in place of "{claim}"', [forget, other], found)
        return _suggestion(f'Drop "{claim}"', [forget], without) if without and not self._is_all_news(claim) else None

    def _is_all_news(self, claim: Statement) -> bool:
        """To drop the only thing that was just said is no advice."""
        said = said_since(self._replanning.earlier, self._result) if self._replanning else []
        news = [str(alone(one)) for each in said if is_rule(each) or not is_about_plan(each) for one in each.split()]
        return news == [str(claim)]

    def _milder(self, claim: Statement, without: Solution | None) -> Iterator[Statement]:
        """The same statement with a number that is nearby, or with the time at which the work can end."""
        timetable = without and without.timetable
        for slot, words in claim.filled():
            if slot.value_kind == "count" and (count := whole_number(words)) is not None:
                nearby = [count + sign * step for step in range(1, _LARGEST_STEP + 1) for sign in (1, -1)]
                rising = [each for each in nearby if each > count or (each > 0 and not is_rule(claim))]
                yield from (claim.with_words({}, {words: str(each)}) for each in rising)
            elif slot.value_kind and timetable and self._folder.roles.get(claim.form.name) == "deadline":
                calendar, closes = timetable.calendar, timetable.closes
                end = calendar.say(closes) if calendar.has_clock else say_duration(closes - timetable.opens)
                if VALUE_KINDS[slot.value_kind].parse(end) is not None:
                    yield claim.with_words({}, {words: end})

    def _links(self) -> Iterator[Statement]:
        """Statements that join two things of one type, as a door does, of which the reason names at least one."""
        objects = Objects(self._folder, [each for each in self._claims if not is_about_plan(each)])
        named = mentioned(self._result.explanation or "", objects.labels.values())
        for form in dict.fromkeys(claim.form for claim in self._claims if not claim.form.is_goal):
            slots = form.slots
            if (
                len(slots) == 2
                and slots[0].types == slots[1].types
                and set(form.settles[1:]) == {s.name for s in slots}
            ):
                labels = [objects.labels[name] for name, kind in objects.types.items() if kind in slots[0].types]
                pairs = [pair for pair in itertools.combinations(labels, 2) if set(pair) & set(named)]
                for one, other in sorted(pairs, key=lambda pair: not set(pair) <= set(named)):
                    yield Statement.plain(form, {slots[0].name: (one,), slots[1].name: (other,)})

    def _added(self, statement: Statement) -> Suggestion | None:
        found = self._try([statement])
        return _suggestion(f'Add "{statement}"', [statement], found) if found else None

    def _several(self) -> Suggestion | None:
        """Where no single change will do: a set of rules and deadlines, none of which can stay."""
        soft = list(filter(self._is_soft, self._claims))
        if len(soft) < 2 or not (found := self._try(list(map(_forget, soft)))):
            return None
        for claim in list(soft):
            rest = [each for each in soft if each is not claim]
            if rest and (fewer := self._try(list(map(_forget, rest)))):
                soft, found = rest, fewer
        return _suggestion("Drop " + " and ".join(f'"{each}"' for each in soft), list(map(_forget, soft)), found)

    def _try(self, statements: Sequence[Statement]) -> Solution | None:
        """The plan that these statements give. One that rests on a new assumption is no fair offer."""
        if (left := self._deadline - time.monotonic()) < 0.1:
            return None
        parts = (*self._reading.parts, *(Part.of(Passage(str(each), [each])) for each in statements))
        solving = replace(self._solving, timeout=max(left / 2, 0.1), quality="default")
        try:
            read = settled(self._folder, replace(self._reading, parts=parts), len(self._reading.parts))
            posed = pipeline.pose(read, Usage())
            is_goal = any(each.form.is_goal and _forget(each) in statements for each in self._claims)
            if posed.scene is None or not (is_goal or set(posed.assumptions) <= set(self._result.assumptions)):
                return None
            if self._replanning and self._replanning.progress != Progress():
                found = replace(self._replanning, solving=solving).solve(posed, "any")
            else:
                outcome = solving.search(posed.scene)
                found = with_outcome(posed, outcome, 0) if outcome.status == "solved" else posed
        except (UnclearProgressError, LlmpError):
            return None
        return found if found.status == "solved" and found.steps else None


def _forget(claim: Statement) -> Statement:
    return Statement.plain(FORGET, {"statement": (str(claim),)})


def _suggestion(text: str, statements: Sequence[Statement], found: Solution) -> Suggestion:
    return Suggestion(text=f"{text}: a plan then {measure(found)}.", statements=tuple(map(str, statements)))
