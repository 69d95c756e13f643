import warnings
from contextlib import ExitStack

import pytest

from llmp.errors import UnavailableError
from llmp.llm.weights import gguf_file_for
from tests.loopback import loopback


@pytest.fixture(scope="session")
def small_model_file():
    try:
        return gguf_file_for("HuggingFaceTB/SmolLM2-135M-Instruct", lambda line: None)
    except UnavailableError as error:
        if "could not be downloaded" not in str(error):
            raise
        warnings.warn(f"THE EMBEDDED ENGINE IS NOT TESTED. {error}", stacklevel=1)
        pytest.skip(str(error))


@pytest.fixture
def serve():
    """Starts loopback servers, which last until the test ends."""
    with ExitStack() as servers:
        yield lambda respond: servers.enter_context(loopback(respond))
