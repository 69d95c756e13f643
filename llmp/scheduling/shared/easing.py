"""Whether a task with fewer statements is the easier one. Without "there are two vans", it is harder."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from llmp.domain.scene import Scene
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Fact
from llmp.scheduling.shared.contents import Contents


@dataclass(frozen=True, kw_only=True)
class Easing:
    """Which way each part of a PDDL model pulls. What is not listed makes no difference to whether there is a plan.

    Facts in `permits`, and values in `ceilings`, make a task easier as they grow. Those in `obliges` and `floors` make
    it harder. `spare` gives the types whose objects a task can lose and be the easier for it. `assumptions` are
    words that mark those which can take part in a conflict.
    """

    spare: Callable[[Contents], Collection[str]]
    permits: Collection[str] = ()
    obliges: Collection[str] = ()
    ceilings: Collection[str] = ()
    floors: Collection[str] = ()
    assumptions: Collection[str] = ()

    def asks_no_more(self, part: Scene, whole: Scene) -> bool:
        same, less, full = same_names(part, whole), Contents(part.problem), Contents(whole.problem)
        back, spare = {name: own for own, name in same.items()}, self.spare(less)
        if any(name not in back and types[0] not in spare for name, types in whole.problem.objects.items()):
            return False

        def renamed(fact: Fact, names: dict[str, str]) -> Fact:
            return (fact[0], *(names.get(name, "") for name in fact[1:]))

        timed = (each.fact for each in whole.problem.timed_literals)
        for fact in {fact for fact in (*whole.problem.facts, *timed) if fact[0] in self.permits}:
            if all(own := renamed(fact, back)):
                wider = less.windows(*own)
                if not all(any(a <= start and end <= b for a, b in wider) for start, end in full.windows(*fact)):
                    return False
        for key, value in part.problem.values.items():
            original = whole.problem.values.get(renamed(key, same), value)
            if (key[0] in self.ceilings and value < original) or (key[0] in self.floors and value > original):
                return False
        duties = {*whole.problem.facts, *_goals(whole)}
        return all(
            renamed(fact, same) in duties for fact in (*part.problem.facts, *_goals(part)) if fact[0] in self.obliges
        )


def same_names(scene: Scene, other: Scene) -> dict[str, str]:
    """What each object is called in the other scene. PDDL names can shift when a statement goes, and labels stay."""
    names = {(*types, other.label(name)): name for name, types in other.problem.objects.items()}
    same = {name: names.get((*types, scene.label(name))) for name, types in scene.problem.objects.items()}
    return {name: name for name in scene.folder.pddl.constants} | {own: name for own, name in same.items() if name}


def _goals(scene: Scene) -> list[Fact]:
    return [(each.predicate, *each.terms) for each in conjuncts(scene.problem.goal) if isinstance(each, Atom)]
