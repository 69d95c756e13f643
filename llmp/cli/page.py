"""`serve`."""

import secrets
import socket
import threading
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress

import uvicorn

from llmp import commands
from llmp.cli import terminal
from llmp.cli.pddl_files import solve_options
from llmp.cli.tools_file import load_tools
from llmp.domain.library import locate, named_domains
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError
from llmp.inputs.attachments import open_attachments
from llmp.llm.choice import open_model
from llmp.reading.options import ReadOptions
from llmp.results import Status
from llmp.web.desk import Desk, Office, Task, report_progress
from llmp.web.server import build_app


def serve(options: Namespace) -> Status:
    """Serves until it is interrupted. The model loads when it is first needed, and then stays."""
    Anchor(options.date, options.zone)
    tools = options.tools and load_tools(options.tools)
    domains = {name: path for name, path in named_domains().items() if tools or name != commands.WORKFLOW_DOMAIN}
    chosen = locate(options.domain).resolve() if options.domain else None
    domains |= {chosen.name: chosen} if chosen else {}
    first = Desk(Task("", chosen.name if chosen else "", options.date or "", options.zone or ""))
    first.files = open_attachments(options.files)
    try:
        listener = socket.create_server(("127.0.0.1", options.port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {options.port} cannot be used: {error}") from None
    with listener, closing(open_model(options.model, options.base_url, report_progress)) as model:
        office = Office(ReadOptions(model=model), solve_options(options), domains, first, tools)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        app, root = build_app(office, token, port), f"http://127.0.0.1:{port}"
        if options.json:
            terminal.print_json({"status": "done", "url": f"{root}/{token}/"})
        else:
            terminal.show(f"{root}/{token}/")
        terminal.note("The page is at this address, which is for you alone. Ctrl-C ends it.")
        if terminal.is_interactive() and not options.no_open:
            threading.Thread(target=webbrowser.open, args=(f"{root}/{app.ticket}",), daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=3)
        with closing(office), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return "done"
