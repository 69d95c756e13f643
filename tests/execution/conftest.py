import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


@pytest.fixture
def quick_home(monkeypatch):
    """In memory where that can be, for tests whose time would mostly go to the disk's syncs."""
    with TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as home:
        monkeypatch.setenv("LLMP_HOME", home)
        yield Path(home)
