"""Count the competition problems with time or numbers that get a valid plan.

    python benchmarks/temporal.py DATA [--timeout 60] [--backend NAME] [--quality default] [--only WORD]

DATA holds ipc-temporal/ and ipc-numeric/, each with a folder for every domain.pddl and problem.pddl.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import llmp


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--backend")
    parser.add_argument("--quality", choices=["default", "fast"], default="default")
    parser.add_argument("--only", default="", help="only the folders whose path has this in it")
    options = parser.parse_args()
    tried, solved = Counter(), Counter()
    for folder in [*sorted(options.data.glob("ipc-temporal/*/")), *sorted(options.data.glob("ipc-numeric/*/"))]:
        if options.only not in str(folder.relative_to(options.data)):
            continue
        started, files = time.monotonic(), (folder / "domain.pddl", folder / "problem.pddl")
        try:
            result = llmp.solve(*files, backend=options.backend, timeout=options.timeout, quality=options.quality)
            row = (result.backend, result.cost, "best" * result.optimal) if result.ok else (result.issues[-1].message,)
        except llmp.UnavailableError as error:
            result, row = None, (error,)
        tried[folder.parent.name] += 1
        solved[folder.parent.name] += bool(result and result.ok)
        print(folder.name, f"{time.monotonic() - started:.1f} s", *row, sep="  ", flush=True)
    for name, count in tried.items():
        print(f"{name}: {solved[name]} of {count}")


if __name__ == "__main__":
    main()
