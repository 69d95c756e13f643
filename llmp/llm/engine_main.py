"""The embedded engine's own process: llama.cpp's server, for as long as standard input stays open.

Reads one line of JSON settings, and answers with one line that holds the server's address.
"""

import json
import os
import sys
import threading
from typing import Any


def main() -> None:
    # Saved prefixes hold prompts.
    os.umask(0o077)
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Whatever llama.cpp prints goes to the log.
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    import xllamacpp

    server = xllamacpp.Server(_parameters(xllamacpp, settings))
    answer.write(f"{server.listening_address}\n")
    answer.flush()
    threading.Event().wait()


def _end_with_parent() -> None:
    """The pipe closes however the parent ends, even if it is killed."""
    while os.read(0, 1):
        pass
    os._exit(0)


def _parameters(xllamacpp: Any, settings: dict[str, Any]) -> Any:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = settings["model"]
    parameters.hostnames = ["127.0.0.1"]
    parameters.port = 0
    parameters.api_keys = [settings["key"]]
    parameters.ui = False
    parameters.verbosity = 1
    parameters.n_parallel = 1
    parameters.n_threads_http = 2
    parameters.n_ctx = settings["context"]
    parameters.warmup = False
    parameters.slot_save_path = settings["prefix_folder"]
    # Saved prefixes take the place of the server's own cache, which grows to 8 GB.
    parameters.cache_ram_mib = 0
    parameters.cache_idle_slots = False
    # Replies come back as they were written, whatever the chat template suggests.
    parameters.reasoning_format = xllamacpp.common_reasoning_format.COMMON_REASONING_FORMAT_NONE
    parameters.force_pure_content_parser = True
    for threads in (parameters.cpuparams, parameters.cpuparams_batch):
        # No spinning, in builds without OpenMP.
        threads.poll = 0
        # llama.cpp counts the machine's cores, even those that this process may not use.
        if hasattr(os, "sched_getaffinity"):
            threads.n_threads = len(os.sched_getaffinity(0))
    return parameters


if __name__ == "__main__":
    main()
