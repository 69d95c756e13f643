"""Put requests to llmp's workflow domain and to a plain ReAct loop: `python -m benchmarks.workflow llmp react`.

Replies are kept in a cache, so a run that is stopped resumes where it was.
"""

import argparse
import json
import os
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import llmp
from benchmarks.reply_cache import CachedModel
from benchmarks.workflow_requests import CASES
from llmp.cli.tools_file import load_tools
from llmp.execution.calls import describe, storable
from llmp.folders import cache_folder
from llmp.llm.choice import open_model
from llmp.llm.usage import Usage
from llmp.workflow.catalogue import Catalogue, Offer
from llmp.workflow.thinking import Loop, StepError

TOOLS = Path(__file__).parent.parent / "examples" / "weekly_summary" / "tools.py"
COSTS = ("calls", "prompt_tokens", "completion_tokens")


def with_llmp(request, tools, model):
    """The answer, the usage, and the number of tool calls. Where the answer is the bare outputs, there is none."""
    run = llmp.run(llmp.plan(request, "workflow", tools=tools, model=model), tools, parallel=4)
    inner = [len(step.output["calls"]) - 1 for step in run.steps if step.action == "think" and step.output]
    is_written = run.answer and not any(issue.code == "answer-rejected" for issue in run.issues)
    # llmp's own remarks follow the model's text, and their step numbers are no claims.
    lines = [line for line in (run.answer or "").split("\n") if not line.startswith(("Failed: step", "Assumed: "))]
    return "\n".join(lines).strip() if is_written else None, run.usage, run.spent.get("calls", 0) + sum(inner)


def with_react(request, tools, model):
    """The loop of a thinking step, with every tool and no check. Each tool fetches its own inputs."""
    catalogue, usage, calls = Catalogue(tools), Usage(), []

    def fetch(source, args):
        calls.append(source.tool.name)
        inputs = {need: fetch(catalogue.givers[need][0], args) for need in source.needs}
        return storable(source.call({**args, **inputs}, ""))

    def use(call):
        try:
            return fetch(catalogue.sources[call.name], call.args)
        except Exception as error:
            raise StepError(describe(error)) from None

    offers = {name: Offer(name, each.summary, catalogue.arguments(each)) for name, each in catalogue.sources.items()}
    try:
        answer = Loop(usage.meter(model, "think"), offers, use).run(f"Goal: {request}", lambda answer: None)
    except llmp.LlmpError:
        answer = None
    return answer, usage.to_dict(), len(calls)


SYSTEMS = {"llmp": with_llmp, "react": with_react}


def measure(name, serve):
    verdicts, totals = Counter(), Counter()
    for case in CASES:
        os.environ["TEAM_DROP"] = case.dropped
        answer, usage, tool_calls = serve(case.request)
        cost = {each: sum(stage[each] for stage in usage.values()) for each in COSTS} | {"tool_calls": tool_calls}
        verdicts[verdict := case.judge(answer)] += 1
        totals.update(cost)
        print(f"{name}, {case.name}: {verdict}, {cost}\n  {json.dumps(answer, ensure_ascii=False)}", flush=True)
    print(f"{name}: {dict(verdicts)}, {dict(totals)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="+", choices=SYSTEMS)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--cache", type=Path, default=cache_folder() / "benchmark-replies.sqlite")
    options = parser.parse_args()
    model = CachedModel(open_model(options.model, options.base_url), options.cache)
    try:
        with TemporaryDirectory() as os.environ["LLMP_HOME"]:
            for name in options.systems:
                measure(name, partial(SYSTEMS[name], tools=load_tools(str(TOOLS)), model=model))
    finally:
        model.close()


if __name__ == "__main__":
    main()
