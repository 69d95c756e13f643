import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's runs, or any setting that could lead to a hosted model."""
    for name in ("LLMP_MODEL", "LLMP_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LLMP_STRENGTH", "")
    monkeypatch.setenv("LLMP_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark data, which is not part of the project."""
    folder = Path(os.environ.get("LLMP_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the benchmark data is absent; set LLMP_TEST_DATA to its folder")
    return folder
