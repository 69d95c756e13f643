"""`mcp`."""

from argparse import Namespace
from contextlib import closing

from llmp import __version__
from llmp.cli import terminal
from llmp.errors import InputError, UnavailableError
from llmp.llm.choice import open_model
from llmp.mcp.access import Access
from llmp.mcp.service import Service
from llmp.results import Status


def mcp(options: Namespace) -> Status:
    """Serves until the client closes standard input. The SDK sends whatever else is printed to stderr."""
    if options.json:
        raise InputError("'llmp mcp' takes no --json, as its output is the protocol.")
    access = Access(options.folders)
    try:
        from llmp.mcp.server import build_server
    except ImportError as error:
        raise UnavailableError(f"The MCP SDK is missing or too old ({error}): pip install 'llmp[mcp]'") from None
    with closing(open_model(options.model, options.base_url, terminal.note)) as model:
        build_server(Service(access, model), __version__).run("stdio")
    return "done"
