"""The workers of a Dask cluster. They get problems and give plans, so they need no files, model or key."""

import logging
import re
from collections.abc import Callable
from concurrent.futures import CancelledError
from pkgutil import resolve_name
from typing import Any

from llmp.batch.workers import T, WorkerDiedError, WorkersLostError
from llmp.errors import InputError, UnavailableError

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}")
_CONNECT_SECONDS = 10
_WAIT_SECONDS = 120
_VERSION = "llmp:__version__"


class DaskWorkers:
    """The scheduler gives a dead worker's tasks to the others."""

    def __init__(self, address: str, note: Callable[[str], None]) -> None:
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"--scheduler takes an address such as tcp://127.0.0.1:8786, not '{address}'.")
        try:
            import distributed
        except ImportError:
            raise UnavailableError("--scheduler needs Dask: pip install 'llmp[dask]'") from None
        # Its log repeats, with tracebacks, what is raised below.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address = address
        self._killed = distributed.KilledWorker
        dask: Any = distributed
        if address.startswith("tls:") and not dask.Security().tls_ca_file:
            raise InputError("A tls:// scheduler needs certificates. Name them in Dask's configuration.")
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, TimeoutError):
            raise UnavailableError(f"No Dask scheduler answers at {address}.") from None
        except (ValueError, TypeError, RuntimeError) as error:
            raise UnavailableError(f"The Dask scheduler at {address} cannot be used: {error}") from None
        try:
            self.size = self._count_threads(note)
        except BaseException:
            self.close()
            raise

    def call(self, work: Callable[[], T]) -> T:
        try:
            result: T = self._client.submit(work, pure=False).result()
        except self._killed:
            raise WorkerDiedError from None
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise WorkersLostError(f"The Dask scheduler at {self._address} was lost.") from None
            raise
        return result

    def close(self) -> None:
        self._client.close()

    def _count_threads(self, note: Callable[[str], None]) -> int:
        if not self._client.nthreads():
            note(f"Waiting for a worker to join {self._address}")
            try:
                self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            except TimeoutError:
                raise UnavailableError(f"No worker joined {self._address} within {_WAIT_SECONDS} s.") from None
        ours = resolve_name(_VERSION)
        for worker, theirs in self._client.run(resolve_name, _VERSION, on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):
                has = f"llmp {theirs}" if isinstance(theirs, str) else "no llmp"
                raise UnavailableError(f"The worker at {worker} has {has}. Install llmp {ours} on every worker.")
        return max(int(sum(self._client.nthreads().values())), 1)
