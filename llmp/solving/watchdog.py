"""A small process that cleans up after llmp, however llmp ends.

Run as `watchdog.py FOLDER SECONDS`. Each line on stdin is `+ID` when a process group starts or `-ID` when it has ended.
Stdin closes when llmp dies, even by SIGKILL. Then, or after SECONDS, the groups are ended and the folder removed.
It imports next to nothing until then, and nothing from llmp, so that it starts at once.
"""

import _thread
import os
import sys
import time


def end_group(leader: int) -> None:
    """End a process and everything that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
    else:
        try:  # noqa: SIM105 (contextlib is slow to import)
            os.killpg(leader, 9)
        except (ProcessLookupError, PermissionError):
            pass


def _working_in(folder: str) -> list[int]:
    """If llmp is killed just as it starts a planner, it never names that one. Linux shows it by its working folder."""
    found, inside = [], os.path.realpath(folder) + os.sep
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
        try:
            if f"{os.readlink(f'/proc/{name}/cwd')}/".startswith(inside) and int(name) != os.getpid():  # noqa: PTH115
                found.append(int(name))
        except OSError:
            continue
    return found


def _clean_up(groups: set[int], folder: str, after: float) -> None:
    time.sleep(after)
    for leader in [*groups, *_working_in(folder)]:
        end_group(leader)
    import shutil

    # A dying planner may still write a file while the first pass runs.
    for _ in range(2):
        shutil.rmtree(folder, ignore_errors=True)
        time.sleep(0.1)
    os._exit(0)


def _watch(folder: str, seconds: float) -> None:
    groups: set[int] = set()
    # A fork of llmp can hold stdin open after llmp itself has gone.
    _thread.start_new_thread(_clean_up, (groups, folder, seconds))
    for line in sys.stdin.buffer:
        (groups.add if line.startswith(b"+") else groups.discard)(int(line[1:]))
    _clean_up(groups, folder, 0)


if __name__ == "__main__":
    _watch(sys.argv[1], float(sys.argv[2]))
