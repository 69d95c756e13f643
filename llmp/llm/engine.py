"""Starts and stops the embedded engine. A process of its own keeps its output, crashes and memory apart from ours."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

from llmp.errors import UnavailableError

CONTEXT_TOKENS = 8192
# What Python, the loader, threads and GPUs need. The rest of the environment may hold keys.
_INHERITED = re.compile(
    r"PATH|HOME|USERPROFILE|SYSTEMROOT|TE?MP|TMPDIR|LANG|(PYTHON|LC_|LD_|DYLD_|G?OMP_|KMP_|GGML_"
    r"|CUDA_|HIP_|HSA_|ROC|VK_).*"
)


class Engine:
    """Loading begins at once, and `wait_for_address` waits for its end."""

    def __init__(self, model: Path, prefix_folder: Path | None) -> None:
        self.key = secrets.token_urlsafe(32)
        self._model = model
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self._process = subprocess.Popen(
            # -P keeps the script's folder off the import path.
            [sys.executable, "-P", str(Path(__file__).with_name("engine_main.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_environment(),
            # Ctrl-C reaches only llmp, which then stops the engine.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.stop = weakref.finalize(self, _stop, self._process, self._log)
        settings = {
            "model": str(model),
            "key": self.key,
            "context": CONTEXT_TOKENS,
            "prefix_folder": f"{prefix_folder}{os.sep}" if prefix_folder else "",
        }
        assert self._process.stdin
        # Through the pipe, as other users can see a command line. A process that has died is noticed later.
        with suppress(OSError):
            self._process.stdin.write(json.dumps(settings).encode() + b"\n")
            self._process.stdin.flush()

    def wait_for_address(self) -> str:
        assert self._process.stdout
        address: str = self._process.stdout.readline().decode().strip()
        if not address.startswith("http://127.0.0.1:"):
            raise UnavailableError(
                f"The model {self._model} could not be loaded: {self.cause_of_death() or 'no reason was given'}. "
                "If the file is damaged, delete it and fetch it again."
            )
        return address

    def cause_of_death(self) -> str | None:
        """None while the process lives."""
        try:
            code = self._process.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return None
        if code == -9:
            return "it was killed, perhaps for lack of memory"
        if code in (-4, 0xC000001D):
            return "this processor lacks instructions that the engine needs"
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        # llama.cpp's first error is the cause, and the later ones follow from it.
        reasons = [line.partition(" E ")[2] for line in lines if " E " in line] or lines[-1:]
        return "".join(filter(str.isprintable, reasons[0]))[:300] if reasons else f"it ended with code {code}"


def _stop(process: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
    process.kill()
    for stream in (process.stdin, process.stdout, log):
        with suppress(OSError):
            assert stream
            stream.close()
    process.wait()


def _environment() -> dict[str, str]:
    # Threads that spin while they wait starve each other as soon as any other work wants a core.
    # A brief spin first still covers the short waits within a token, where falling asleep costs more than it saves.
    inherited = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
    return {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "10000", **inherited}
