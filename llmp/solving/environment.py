"""The environment of every process that searches. It is built from a list, so that no key or header can reach one."""

import os
import sys
from pathlib import Path

_PASSED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "LLMP_DEBUG"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "JAVA_HOME"),
    *("PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONPYCACHEPREFIX", "PYTHONDONTWRITEBYTECODE"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
    "PROCESSOR_ARCHITECTURE",
)


def child_environment() -> dict[str, str]:
    """The child imports what this process can, and breaks ties alike on every run."""
    paths = [str(Path(path).absolute()) for path in sys.path] + [str(Path(__file__).parents[2])]
    passed = {name: os.environ[name] for name in _PASSED if name in os.environ}
    return passed | {"PYTHONPATH": os.pathsep.join(dict.fromkeys(paths)), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
