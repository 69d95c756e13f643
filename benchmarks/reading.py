"""Measure how often a task is read right: `python -m benchmarks.reading DATA SET...`.

Replies are kept in a cache, with the time that each took. So a run that is stopped resumes where it was, and a change
to the code pays only for the requests that it changes.
"""

import argparse
import json
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import llmp
from benchmarks import baselines
from benchmarks.reply_cache import CachedModel
from benchmarks.task_sets import SETS, Task
from llmp import pipeline
from llmp.folders import cache_folder
from llmp.llm.choice import open_model
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.reading.options import ReadOptions
from llmp.solution import Solution, SolveOptions

_VERDICTS = ("right", "right once confirmed", "provisional and wrong", "wrong but accepted", "declined")
_HELLO = Message("user", "Hello")


@dataclass
class Cost:
    """`seconds` is the model's time, as it was when each reply was first made."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0


class Metered:
    """Leaves out the engine's work on a fixed prompt, which it does once for a domain and keeps on disk."""

    def __init__(self, model: Model) -> None:
        self._model, self.name, self.takes_grammar, self.cost = model, model.name, model.takes_grammar, Cost()

    def complete(self, request: Request) -> Reply:
        if self.takes_grammar and request.fixed_messages:
            prefix = request.messages[: request.fixed_messages]
            self._model.complete(Request(messages=(*prefix, _HELLO), max_tokens=1, fixed_messages=len(prefix)))
        reply = self._model.complete(request)
        self.cost.calls += 1
        self.cost.prompt_tokens += reply.prompt_tokens
        self.cost.completion_tokens += reply.completion_tokens
        self.cost.seconds += reply.seconds
        return reply

    def close(self) -> None:
        pass


def with_llmp(task: Task, model: Model, care: str | None = None, picks: bool = False) -> llmp.Result:
    reading = ReadOptions(domain=None if picks else task.domain, model=model, care=care)
    return pipeline.plan(task.text, reading, SolveOptions(quality=task.quality))


def on_bare_domain(task: Task, model: Model, care: str | None = None) -> llmp.Result:
    return with_llmp(replace(task, domain=str(baselines.folder_of(task) / "domain.pddl")), model, care)


Method = Callable[[Task, Model], llmp.Result]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", metavar="SET[:1-4,7]", help=", ".join(SETS))
    parser.add_argument("--method", choices=("llmp", "pick", "bare", "direct", "llm+p"), default="llmp")
    parser.add_argument("--care", default="none", help="as for llmp plan")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--cache", type=Path, default=cache_folder() / "benchmark-replies.sqlite")
    parser.add_argument("--results", type=Path, help="append each task's whole result to this JSONL file")
    options = parser.parse_args()
    methods: dict[str, Method] = {
        "llmp": partial(with_llmp, care=options.care),
        "pick": partial(with_llmp, care=options.care, picks=True),
        "bare": partial(on_bare_domain, care=options.care),
        "direct": baselines.plan_directly,
        "llm+p": baselines.write_the_problem,
    }
    with closing(CachedModel(open_model(options.model, options.base_url), options.cache)) as model:
        entries: dict[str, list[dict[str, Any]]] = {selection: [] for selection in options.sets}
        runs = [run_set(each, options.data, methods[options.method], model) for each in options.sets]
        # The sets take turns, so that a run that is stopped says something of each.
        for turn in zip_longest(*runs):
            for selection, entry in zip(options.sets, turn, strict=True):
                entries[selection] += [entry] if entry else []
                if entry and options.results:
                    with options.results.open("a", encoding="utf-8") as file:
                        print(json.dumps(entry, ensure_ascii=False), file=file)
        for selection, its in entries.items():
            print(f"{selection}: {summary(its)}", flush=True)


def run_set(selection: str, data: Path, method: Method, model: Model) -> Iterator[dict[str, Any]]:
    name, _, spans = selection.partition(":")
    tasks = list(SETS[name](data))
    if spans:
        edges = [[int(edge) for edge in span.split("-")] for span in spans.split(",")]
        tasks = [task for span in edges for task in tasks[span[0] - 1 : span[-1]]]
    for task in tasks:
        metered = Metered(model)
        try:
            result = method(task, metered)
        except llmp.LlmpError as error:
            result = llmp.Result(status="unavailable", issues=[llmp.Issue(code="error", message=str(error))])
        verdict, cost = verdict_on(task, result), metered.cost
        tokens = f"{cost.prompt_tokens}+{cost.completion_tokens} tokens"
        print(f"{name} {task.name}: {verdict} ({result.status}), {tokens}, {cost.seconds:.0f} s", flush=True)
        yield {"set": name, "task": task.name, "verdict": verdict, **result.to_dict(), "model_cost": asdict(cost)}


def verdict_on(task: Task, result: llmp.Result) -> str:
    if isinstance(result, Solution) and result.provisional:
        return "right once confirmed" if task.judge(result.confirmed()) == "right" else "provisional and wrong"
    return {"wrong": "wrong but accepted"}.get(verdict := task.judge(result), verdict)


def summary(entries: list[dict[str, Any]]) -> str:
    verdicts = Counter(entry["verdict"] for entry in entries)
    cost = {name: statistics.median(entry["model_cost"][name] for entry in entries) for name in asdict(Cost())}
    read = [entry["usage"].get("read", {}) for entry in entries]
    sentences, by_model = (sum(each.get(name, 0) for each in read) for name in ("sentences", "sentences_by_model"))
    return (
        f"Of {len(entries)}: {', '.join(f'{verdicts[each]} {each}' for each in _VERDICTS)}. "
        f"Medians: {cost['prompt_tokens']:.0f} prompt tokens, "
        f"{cost['completion_tokens']:.0f} written, {cost['seconds']:.0f} s."
        + (f" The model read {by_model / sentences:.0%} of the sentences." if sentences else "")
    )


if __name__ == "__main__":
    main()
