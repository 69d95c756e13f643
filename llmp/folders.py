"""Where llmp keeps things on this machine."""

import os
from contextlib import suppress
from pathlib import Path


def home_folder() -> Path:
    """Holds what the user would miss, such as runs."""
    import platformdirs

    return Path(os.environ.get("LLMP_HOME") or platformdirs.user_data_dir("llmp")).expanduser()


def cache_folder() -> Path:
    """Holds what llmp can make again, such as converted weights. A new LLMP_HOME costs no new download."""
    import platformdirs

    return Path(os.environ.get("LLMP_CACHE") or platformdirs.user_cache_dir("llmp")).expanduser()


def private_folder(path: Path) -> Path:
    """Makes a folder of llmp's own that only the user can enter, or closes one that is there."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.mkdir(mode=0o700, exist_ok=True)
    return _closed_to_others(path)


def private_file(path: Path) -> Path:
    """Makes an empty file that only the user can read, or closes one that is there. Call it before writing."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return _closed_to_others(path)


def _closed_to_others(path: Path) -> Path:
    # Some disks have no permissions, and what belongs to someone else is theirs to share.
    with suppress(OSError):
        if (path.is_file() or path.is_dir()) and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)
    return path
