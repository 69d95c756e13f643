"""Run a command as a user does, and measure the whole process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Run:
    """`output` is the JSON that the command printed. `busy` is its processor time."""

    output: Any
    seconds: float
    busy: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.busy:.1f} s of processor), {self.megabytes:.0f} MB"


def run_module(*arguments: str) -> Run:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def run_plan(statements: str, domain: str, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        (task := Path(folder) / "task.txt").write_text(statements, encoding="utf-8")
        return run_module("llmp", "plan", str(task), "--domain", domain, "--json", *options)
