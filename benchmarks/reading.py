"""Measure how often llmp reads a task right: `python -m benchmarks.reading DATA SET...`.

Replies are kept in a cache, so a run that is stopped resumes where it was, and a change to the code pays only for
the requests that it changes.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import llmp
from benchmarks.task_sets import SETS
from llmp.folders import cache_folder
from llmp.llm.cache import CachedModel
from llmp.llm.choice import open_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", metavar="SET[:FIRST-LAST]", help=", ".join(SETS))
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--cache", type=Path, default=cache_folder() / "benchmark-replies.sqlite")
    parser.add_argument("--results", type=Path, help="append each task's whole result to this JSONL file")
    options = parser.parse_args()
    model = CachedModel(open_model(options.model, options.base_url), options.cache)
    try:
        for selection in options.sets:
            run_set(selection, options.data, model, options.results)
    finally:
        model.close()


def run_set(selection: str, data: Path, model: CachedModel, results: Path | None) -> None:
    name, _, span = selection.partition(":")
    first, _, last = span.partition("-")
    tasks = list(SETS[name](data))[int(first or 1) - 1 : int(last or first) if span else None]
    verdicts: Counter[str] = Counter()
    for task in tasks:
        result = llmp.plan(task.text, task.domain, model=model, explain=False)
        verdict = task.judge(result)
        verdicts[verdict] += 1
        cost = result.usage["read"]
        print(
            f"{name} {task.name}: {verdict} ({result.status}), {cost['calls']} calls, "
            f"{cost['prompt_tokens']}+{cost['completion_tokens']} tokens, {cost['seconds']:.0f} s",
            flush=True,
        )
        if results:
            with results.open("a", encoding="utf-8") as file:
                entry = {"set": name, "task": task.name, "verdict": verdict, **result.to_dict()}
                print(json.dumps(entry, ensure_ascii=False), file=file)
    print(
        f"{selection}: {verdicts['right']} of {len(tasks)} right, {verdicts['wrong']} wrong but accepted, "
        f"{verdicts['declined']} declined",
        flush=True,
    )


if __name__ == "__main__":
    main()
