"""Time a batch of generated PDDL problems, and count its results after a kill: `python -m benchmarks.batch PART...`."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import psutil
from distributed import Client

PARTS = ("one", "two", "resume", "dask")
_MB = 1_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS, help="one worker; two; two with a kill; Dask with a kill")
    parser.add_argument("--problems", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        source = write_problems(Path(name, "problems.jsonl"), options.problems)
        for part in options.parts:
            output, start = Path(name, f"{part}.jsonl"), time.perf_counter()
            if part == "resume":
                remark = killed_and_resumed(source, output, options.problems // 2)
            elif part == "dask":
                remark = on_dask_with_a_kill(source, output, options.problems // 2)
            else:
                remark = with_memory(source, output, PARTS.index(part) + 1, options.problems)
            print(
                f"{part}: {time.perf_counter() - start:.1f} s; {audit(output, options.problems)}; {remark}", flush=True
            )


def write_problems(path: Path, count: int) -> Path:
    """Four blocks in random towers, which are to become one other tower."""
    chance, blocks = random.Random(0), ["a", "b", "c", "d"]
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            order, cut = chance.sample(blocks, 4), chance.randint(1, 3)
            facts = ["(arm-empty)"]
            for tower in (order[:cut], order[cut:]):
                facts += [f"(on-table {tower[0]})", f"(clear {tower[-1]})", *_stacked(tower)]
            goal = " ".join(_stacked(chance.sample(blocks, 4)))
            body = f"(:objects {' '.join(blocks)} - block) (:init {' '.join(facts)}) (:goal (and {goal}))"
            entry = {"id": f"p{number}", "problem": f"(define (problem p{number}) (:domain blocks) {body})"}
            print(json.dumps(entry), file=file)
    return path


def audit(output: Path, count: int) -> str:
    lines = [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]
    times = Counter(line["id"] for line in lines)
    missing = sum(f"p{number}" not in times for number in range(count))
    solved = sum(line["status"] == "solved" and line["optimal"] for line in lines)
    return f"{solved} solved and proven best, {missing} missing, {len(lines) - len(times)} repeated"


def with_memory(source: Path, output: Path, workers: int, count: int) -> str:
    with _batch(source, output, "--workers", str(workers)) as batch:
        sizes = []
        for done in (count // 10, count // 2, count * 19 // 20):
            _wait_for(batch, lambda done=done: _lines(output) >= done)
            family = batch.children()
            own, theirs = batch.memory_info().rss, sum(each.memory_info().rss for each in family)
            sizes.append(f"{own / _MB:.1f} + {theirs / _MB:.1f} MB after {done}")
        _finish(batch)
    return f"llmp and its workers hold {', '.join(sizes)}"


def killed_and_resumed(source: Path, output: Path, after: int) -> str:
    with _batch(source, output, "--workers", "2") as batch:
        _wait_for(batch, lambda: _lines(output) >= after)
        family = batch.children(recursive=True)
        batch.kill()
    before = _lines(output)
    _wait_for(None, lambda: not any(map(_is_alive, family)))
    with _batch(source, output, "--workers", "2") as batch:
        _finish(batch)
    return f"killed after {before}"


def on_dask_with_a_kill(source: Path, output: Path, after: int) -> str:
    """The workers have no nanny, so the one that is killed stays dead."""
    file = output.with_name("scheduler.json")
    dask = (sys.executable, "-m", "dask")
    shared = ("--host", "127.0.0.1", "--scheduler-file", str(file), "--no-dashboard")
    shared += ("--dashboard-address", "127.0.0.1:0")
    worker = (*dask, "worker", *shared, "--nthreads", "1", "--no-nanny", "--local-directory", str(output.parent))
    with (
        _process(*dask, "scheduler", *shared, "--port", "0") as scheduler,
        _process(*worker) as doomed,
        _process(*worker),
    ):
        _wait_for(scheduler, lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        with _batch(source, output, "--scheduler", address) as batch:
            # A worker has child processes while it runs a planner, so a task is lost with it.
            _wait_for(batch, lambda: _lines(output) >= after and bool(doomed.children()))
            doomed.kill()
            before = _lines(output)
            _finish(batch)
    return f"one of two workers killed after {before}"


def _stacked(tower: list[str]) -> list[str]:
    return [f"(on {upper} {lower})" for lower, upper in pairwise(tower)]


def _batch(source: Path, output: Path, *options: str):
    return _process(sys.executable, "-m", "llmp", "batch", str(source), "--output", str(output), *options)


@contextmanager
def _process(*command: str) -> Iterator[psutil.Popen]:
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def _wait_for(process: psutil.Popen | None, condition: Callable[[], bool], seconds: float = 3600) -> None:
    deadline = time.monotonic() + (seconds if process else 10)
    while not condition():
        if time.monotonic() > deadline or (process and process.poll() is not None):
            raise RuntimeError("a process ended too early, or did not end")
        time.sleep(0.1)


def _finish(batch: psutil.Popen) -> None:
    if code := batch.wait():
        raise RuntimeError(f"the batch ended with code {code}")


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _lines(output: Path) -> int:
    return output.read_bytes().count(b"\n") if output.exists() else 0


if __name__ == "__main__":
    main()
