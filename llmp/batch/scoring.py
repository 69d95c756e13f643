"""Judge an answer by a reference problem, which is what the task really meant."""

from dataclasses import replace
from typing import Literal
from unicodedata import normalize

from llmp.domain.scene import Scene
from llmp.language.words import name_key, name_words
from llmp.pddl_files import compare_scenes
from llmp.results import Result
from llmp.scheduling.kinds import validate
from llmp.solution import Solution, SolveOptions

Verdict = Literal["right", "wrong", "declined", "right_once_confirmed", "provisional_wrong"]
"""`wrong` is a plan or an "unsolvable" that llmp presented as right. `declined` is any other lack of an answer."""

VERDICTS: dict[Verdict, str] = {
    "right": "right",
    "wrong": "wrong but accepted",
    "declined": "declined",
    "right_once_confirmed": "right once confirmed",
    "provisional_wrong": "provisional and wrong",
}


def judge(reference: Scene, result: Result, solving: SolveOptions | None = None) -> Verdict:
    """An "unsolvable" is right only if the reference is proven to be so too, which `solving` is for."""
    if result.provisional and isinstance(result, Solution):
        is_right = judge(reference, result.confirmed(), solving) == "right"
        return "right_once_confirmed" if is_right else "provisional_wrong"
    if result.status == "solved":
        return "right" if works_on(reference, result) else "wrong"
    if result.status != "unsolvable":
        return "declined"
    outcome = replace(solving or SolveOptions(), quality="fast").search(reference)
    return "right" if outcome.status == "unsolvable" else "wrong"


def is_same_task(reference: Scene, result: Result) -> bool | None:
    """A plan can work on the reference by luck. None with no problem, another domain, or no answer in time."""
    scene = result.scene if isinstance(result, Solution) else None
    if scene is None or scene.folder.pddl != reference.folder.pddl:
        return None
    return compare_scenes(scene, reference, seconds=5, explain=False).same


def works_on(reference: Scene, result: Result, loose_names: bool = False) -> bool:
    """Whether the plan is valid there, with names matched up to case, spacing and punctuation.

    With `loose_names`, "red block" stands for "red", and any name for the only object of its type.
    """
    assert isinstance(result, Solution) and result.scene, "only a result that holds its plan can be replayed"
    pddl, steps = reference.folder.pddl, []
    for step in result.plan:
        action = pddl.actions.get(step.action) or pddl.durative_actions.get(step.action)
        if action is None or len(action.parameters) != len(step.args):
            return False
        pairs = zip(step.args, action.parameters, strict=True)
        args = [
            _counterpart(name, result.scene.label(name), each.types, reference, loose_names) for name, each in pairs
        ]
        if "" in args:
            return False
        steps.append(replace(step, args=tuple(args)))
    return validate(pddl, reference.problem, steps).valid


def _counterpart(name: str, label: str, types: tuple[str, ...], reference: Scene, loose_names: bool) -> str:
    """The one object of the reference that is meant, or an empty string."""
    pddl = reference.folder.pddl
    objects = {**pddl.constants, **reference.problem.objects}
    fitting = {
        each: reference.label(each)
        for each, its in objects.items()
        if any(pddl.ancestors(type_name) & set(types) for type_name in its)
    }
    matches = [each for each, words in fitting.items() if words == label]
    matches = matches or [each for each, words in fitting.items() if name_key(words) == name_key(label)]
    # "Zoë" is `zoe` in PDDL. The safe name of "厨房" is only a number, which says nothing of what it names.
    if not matches and name in fitting and not any(c.isalpha() and not c.isascii() for c in normalize("NFKD", label)):
        return name
    if loose_names and not matches:
        said = set(name_words(label))
        nested = [each for each, words in fitting.items() if said <= (its := set(name_words(words))) or its <= said]
        matches = nested or list(fitting)
    return matches[0] if len(matches) == 1 else ""
