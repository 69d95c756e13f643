"""Where llmp keeps things on this machine."""

import os
from pathlib import Path


def home_folder() -> Path:
    """Holds what the user would miss, such as runs."""
    import platformdirs

    return Path(os.environ.get("LLMP_HOME") or platformdirs.user_data_dir("llmp")).expanduser()


def cache_folder() -> Path:
    """Holds what llmp can make again, such as converted weights. A new LLMP_HOME costs no new download."""
    import platformdirs

    return Path(os.environ.get("LLMP_CACHE") or platformdirs.user_cache_dir("llmp")).expanduser()
