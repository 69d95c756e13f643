"""Measure how often the right domain is picked: `python -m benchmarks.domains_picked DATA SET`. No task is read."""

import argparse
from contextlib import closing
from pathlib import Path

from benchmarks.reply_cache import CachedModel
from benchmarks.task_sets import SETS
from llmp.domain.library import named_domains, open_domain
from llmp.folders import cache_folder
from llmp.llm.choice import open_model
from llmp.reading.picking import pick_domains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--cache", type=Path, default=cache_folder() / "benchmark-replies.sqlite")
    options = parser.parse_args()
    folders = [folder for path in named_domains().values() if (folder := open_domain(path)[0])]
    tasks, right = list(SETS[options.set](options.data)), 0
    with closing(CachedModel(open_model(options.model, options.base_url), options.cache)) as model:
        for task in tasks:
            picked = next((folder.name for folder in pick_domains(task.text, folders, model)), "none")
            right += picked == task.domain
            print(f"{task.name}: {picked}", flush=True)
    print(f"{options.set}: the first choice is right for {right} of {len(tasks)}.")


if __name__ == "__main__":
    main()
