"""The public task sets, each task with the judge of its answers."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Literal

import llmp
from benchmarks import natural_plan
from benchmarks.everyday import SCHEDULING_WORLDS, WORLDS, statements_for
from llmp import pipeline
from llmp.batch.scoring import Verdict, works_on
from llmp.domain.building import build
from llmp.domain.scene import Scene
from llmp.folders import cache_folder
from llmp.language.words import name_words
from llmp.pddl_files import open_problem
from llmp.reading.options import ReadOptions
from llmp.solution import Solution, SolveOptions
from llmp.solving.protocol import Quality

LLM_P = ("barman", "blocksworld", "floortile", "grippers", "storage", "termes", "tyreworld")


@dataclass(frozen=True)
class Task:
    name: str
    text: str
    domain: str
    judge: Callable[[llmp.Result], Verdict]
    reference: Path | None = None
    quality: Quality = "default"


def with_reference_problems(folder: str, domain: str, data: Path) -> Iterator[Task]:
    for text in sorted((data / folder).glob("p*.txt")):
        problem = text.with_suffix(".pddl")
        judge = partial(_judge_by_reference, problem)
        yield Task(text.stem, text.read_text(encoding="utf-8"), domain, judge, problem, "fast")


def llm_p(data: Path, names: tuple[str, ...] = LLM_P, of_each: int | None = None) -> Iterator[Task]:
    for name in names:
        domain = "blocks" if name == "blocksworld" else _beside_its_pddl(name, data)
        for task in islice(with_reference_problems(f"llm-p/{name}", domain, data), of_each):
            yield replace(task, name=f"{name}/{task.name}")


def long_piles(_: Path) -> Iterator[Task]:
    """The same task with 10 and with 100 blocks, a sentence for each: every pile of five is to be turned over."""
    for size in (10, 100):
        piles = [[f"k{number}" for number in range(first, first + 5)] for first in range(1, size, 5)]
        pairs = [(upper, lower) for pile in piles for lower, upper in pairwise(pile)]
        sentences = [f"{pile[0]} stands on the table." for pile in piles]
        sentences += [f"{upper} rests on {lower}." for upper, lower in pairs]
        sentences += ["Here is what I want:\n", *(f"{lower} must end up on {upper}." for upper, lower in pairs)]
        statements = [f"now: from the table up: {', '.join(pile)}" for pile in piles]
        statements += [f"goal: {lower} is on {upper}" for upper, lower in pairs]
        reference = pipeline.translate("\n".join(statements), ReadOptions(domain="blocks")).scene
        assert reference
        judge = partial(_judge_solvable, partial(works_on, reference))
        yield Task(f"{size} blocks", " ".join(sentences), "blocks", judge, quality="fast")


def everyday(data: Path, as_statements: bool = False) -> Iterator[Task]:
    def rank(task: dict[str, Any]) -> tuple[int, bool]:
        return ["easy", "medium", "hard"].index(task["level"]), task["world"] in SCHEDULING_WORLDS

    for task in sorted(_lines_of(data / "everyday/tasks.jsonl"), key=rank):
        if task["world"] in WORLDS:
            text = statements_for(task) if as_statements else task["text"]
            yield Task(task["id"], text, task["world"], partial(_judge_everyday, task))


def twists(data: Path) -> Iterator[Task]:
    for task in _lines_of(data / "twists/tasks.jsonl"):
        yield Task(f"{task['id']} ({task['kind']})", task["text"], task["world"], partial(_judge_everyday, task))


def wordings(_: Path) -> Iterator[Task]:
    """Our own short tasks, each of which turns on Chinese, an exception, a pronoun or a correction."""
    texts = Path(__file__).with_name("wordings").glob("*/*.txt")
    for text in sorted(texts, key=lambda path: path.stem.split("-")[::-1]):
        judge = partial(_judge_solvable, partial(_is_as_good, text.with_suffix(".statements")))
        yield Task(text.stem, text.read_text(encoding="utf-8"), text.parent.name, judge)


def natural_plan_tasks(kind: Literal["calendar", "visits"], data: Path, as_statements: bool = False) -> Iterator[Task]:
    domain, statements, is_right = {
        "calendar": ("meeting", natural_plan.calendar_statements, natural_plan.calendar_is_right),
        "visits": ("visits", natural_plan.visits_statements, natural_plan.visits_is_right),
    }[kind]
    for task in _lines_of(data / f"natural-plan/{kind}.jsonl"):
        text = statements(task) if as_statements else task["text"]
        yield Task(task["id"].rpartition("_")[2], text, domain, partial(_judge_solvable, partial(is_right, task)))


SETS: dict[str, Callable[[Path], Iterator[Task]]] = {
    "llm-p": llm_p,
    "llm-p/sample": partial(llm_p, of_each=4),
    "llm-p/short": partial(llm_p, of_each=3),
    **{f"llm-p/{name}": partial(llm_p, names=(name,)) for name in LLM_P},
    "long-piles": long_piles,
    "wordings": wordings,
    "natural/blocks": partial(with_reference_problems, "natural/blocks", "blocks"),
    "natural/logistics": partial(with_reference_problems, "natural/logistics", "logistics"),
    "everyday": everyday,
    "twists": twists,
    "everyday-statements": partial(everyday, as_statements=True),
    "natural-plan/calendar": partial(natural_plan_tasks, "calendar"),
    "natural-plan/calendar-statements": partial(natural_plan_tasks, "calendar", as_statements=True),
    "natural-plan/visits": partial(natural_plan_tasks, "visits"),
    "natural-plan/visits-statements": partial(natural_plan_tasks, "visits", as_statements=True),
}


def _lines_of(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def _judge_solvable(is_right: Callable[[llmp.Result], bool], result: llmp.Result) -> Verdict:
    if result.status != "solved":
        return "wrong" if result.status == "unsolvable" else "declined"
    return "right" if is_right(result) else "wrong"


def _judge_by_reference(problem: Path, result: llmp.Result) -> Verdict:
    reference = open_problem(problem.with_name("domain.pddl"), problem).scene
    assert reference
    return _judge_solvable(partial(works_on, reference), result)


def _is_as_good(statements: Path, result: llmp.Result) -> bool:
    domain = statements.parent.name
    best = pipeline.plan(statements.read_text(encoding="utf-8"), ReadOptions(domain=domain), SolveOptions())
    assert best.scene
    if domain == "meeting":
        return [(step.start, step.end) for step in result.steps] == [(step.start, step.end) for step in best.steps]
    if domain in SCHEDULING_WORLDS:
        return result.makespan == best.makespan
    return len(result.steps) == len(best.steps) and works_on(best.scene, result, loose_names=True)


def _beside_its_pddl(name: str, data: Path) -> str:
    """A copy of one of our folders that points at the PDDL in the data's folder."""
    folder = cache_folder() / "benchmark-domains" / name
    shutil.copytree(Path(__file__).with_name("domains") / name, folder, dirs_exist_ok=True)
    pddl, manifest = (data / "llm-p" / name / "domain.pddl").resolve(), folder / "domain.toml"
    manifest.write_text(f"pddl = {json.dumps(str(pddl))}\n{manifest.read_text(encoding='utf-8')}", encoding="utf-8")
    return str(folder)


def _judge_everyday(task: dict[str, Any], result: llmp.Result) -> Verdict:
    if result.status not in ("solved", "unsolvable"):
        asked = (
            task["outcome"] == "clarify" and task["must_mention"].casefold() in " ".join(result.questions).casefold()
        )
        return "right" if asked else "declined"
    if task["outcome"] != "plan" or result.status == "unsolvable":
        return "right" if task["outcome"] == result.status else "wrong"
    if task["world"] == "meeting":
        hour, minute = map(int, task["start"].split(":"))
        lengths = [task["model"]["duration_minutes"]] if "model" in task else []
        is_right = [step.start for step in result.steps] == [hour * 60 + minute]
        return (
            "right" if is_right and all(result.steps[0].end == result.steps[0].start + n for n in lengths) else "wrong"
        )
    if task["world"] in SCHEDULING_WORLDS:
        return "right" if result.makespan == task["makespan_minutes"] else "wrong"
    if len(result.steps) != task["steps"] or "model" not in task:
        # A twist has no reference problem, so only its plan's length can be judged.
        return "right" if len(result.steps) == task["steps"] else "wrong"
    reference = pipeline.translate(statements_for(task), ReadOptions(domain=task["world"]))
    assert reference.scene
    renamed = _in_names_of(result, reference)
    is_valid = any(works_on(scene, result, loose_names=True) for scene in (reference.scene, renamed) if scene)
    return "right" if is_valid else "wrong"


def _in_names_of(result: Solution, reference: Solution) -> Scene | None:
    """The reference, where a "Lyon bag" is called as the result's one object of that type with most of those words."""
    names = {}
    for name, types in reference.scene.problem.objects.items():
        words = set(name_words(label := reference.scene.label(name)))
        alike = [result.scene.label(each) for each, its in result.scene.problem.objects.items() if its == types]
        shared = [len(words.intersection(name_words(each))) for each in alike]
        if shared and max(shared) and shared.count(max(shared)) == 1:
            names[label] = alike[shared.index(max(shared))]
    return build(reference.scene.folder, [each.with_words(names) for each in reference.understood.statements]).scene
