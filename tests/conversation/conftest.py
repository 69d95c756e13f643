import pytest

from tests.rules.conftest import no_suggestions as no_suggestions


@pytest.fixture
def suggestions(monkeypatch):
    """With time enough on a busy machine."""
    monkeypatch.setattr("llmp.conversation.suggesting.MAX_SECONDS", 60)
