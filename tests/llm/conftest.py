import json
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from llmp.errors import UnavailableError
from llmp.llm.weights import gguf_file_for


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
    """Starts a loopback server. `respond(handler)` gives (status, body[, headers]), or None if it has answered."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
                if (response := respond(self)) is None:
                    return
                status, body, *extra = response
                content = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                headers = {"Content-Type": "application/json", "Content-Length": len(content), **dict(*extra)}
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(content)

            do_GET = do_POST = do_HEAD = answer

            def log_message(self, *words):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
