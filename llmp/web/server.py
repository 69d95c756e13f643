"""The page's addresses."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from llmp.errors import InputError
from llmp.inputs.attachments import MAX_ATTACHED_BYTES, MAX_FILES, Attachment
from llmp.report.page import STYLE
from llmp.web.actions import ACTIONS, Order
from llmp.web.desk import Desk, Office, Task
from llmp.web.downloads import downloads
from llmp.web.guard import Guard
from llmp.web.shell import shell
from llmp.web.views import regions

_MAX_ORDER_BYTES = 1_000_000
_MAX_DESK_BYTES = 3 * MAX_ATTACHED_BYTES
_WAIT_SECONDS, _LOOK_SECONDS = 2, 0.02


def build_app(office: Office, token: str, port: int) -> Guard:
    """Handlers change a desk only on the event loop, so no two of them interleave."""
    page = _Page(office, f"/{token}")
    routes = [
        Route("/", page.new),
        Route("/report.css", lambda request: FileResponse(STYLE)),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Route("/{desk}/", page.shell),
        Route("/{desk}/state", page.state),
        Route("/{desk}/copy", page.copy, methods=["POST"]),
        Route("/{desk}/act", page.act, methods=["POST"]),
        Route("/{desk}/stop", page.stop, methods=["POST"]),
        Route("/{desk}/files", page.files, methods=["POST", "PATCH", "DELETE"]),
        Route("/{desk}/download/{name}", page.download),
    ]
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers={InputError: _refusal})
    return Guard(app, token, (f"127.0.0.1:{port}", f"localhost:{port}"))


class _Page:
    def __init__(self, office: Office, root: str) -> None:
        self._office, self._root = office, root

    async def new(self, request: Request) -> Response:
        return RedirectResponse(f"{self._root}/{self._office.new_desk()}/", 303)

    async def shell(self, request: Request) -> Response:
        if request.path_params["desk"] not in self._office.desks:
            return await self.new(request)
        return HTMLResponse(shell(self._office))

    async def copy(self, request: Request) -> Response:
        return JSONResponse({"address": f"{self._root}/{self._office.new_desk(self._desk(request))}/"})

    async def state(self, request: Request) -> Response:
        """With `after`, waits a little for a later version."""
        desk = self._desk(request)
        for _ in range(round(_WAIT_SECONDS / _LOOK_SECONDS)):
            if request.query_params.get("after") != str(desk.version):
                break
            await asyncio.sleep(_LOOK_SECONDS)
        # A job goes on while this is drawn. The version is taken first, so that the page then asks again.
        version, seen = desk.version, replace(desk)
        shown = seen.shown
        return JSONResponse(
            {
                "version": version,
                "job": seen.job,
                "failed": seen.has_failed,
                "task": _fields(seen.task),
                "seen": shown.key if shown else "",
                "planned": _fields(shown.task) if shown and shown.task.files == seen.files else None,
                "regions": await run_in_threadpool(regions, self._office, seen),
            }
        )

    async def act(self, request: Request) -> Response:
        try:
            order = Order.model_validate_json(await _body(request, _MAX_ORDER_BYTES))
        except ValidationError as error:
            raise InputError(f"This request cannot be read: {error.errors()[0]['msg']}") from None
        desk = self._desk(request)
        if order.action not in ACTIONS:
            raise InputError("There is no such action.")
        if order.action != "plan" and order.seen != (desk.shown.key if desk.shown else ""):
            raise InputError("The plan has changed since this page showed it. Look at it again.")
        self._office.start(desk, order.action, partial(ACTIONS[order.action], self._office, desk, order))
        return Response(status_code=202)

    async def stop(self, request: Request) -> Response:
        desk = self._desk(request)
        desk.stop.set()
        desk.tell("Stopping" if desk.job else "")
        return Response(status_code=202)

    async def files(self, request: Request) -> Response:
        """A file is its name and its bytes. The name is only ever shown."""
        data, desk = await _body(request, MAX_ATTACHED_BYTES), self._desk(request)
        name, person = request.query_params.get("name", "")[:200], request.query_params.get("person", "").strip()
        files = {each.name: each for each in desk.files}
        if request.method == "POST":
            added = Attachment(name or "file", data)
            owner = PurePosixPath(name).stem.partition("@")[0].title() if added.kind == "calendar" else ""
            files[added.name] = replace(added, person=owner)
        elif request.method == "PATCH" and name in files:
            files[name] = replace(files[name], person=person)
        else:
            files.pop(name, None)
        if len(files) > MAX_FILES or sum(len(each.data) for each in files.values()) > _MAX_DESK_BYTES:
            raise InputError(f"A task may have {MAX_FILES} files, of {_MAX_DESK_BYTES // 1_000_000} MB in all.")
        desk.files = tuple(files.values())
        desk.version += 1
        return Response(status_code=204)

    async def download(self, request: Request) -> Response:
        shown, name = self._desk(request).shown, request.path_params["name"]
        if shown is None or (offered := downloads(shown.solution).get(name)) is None:
            raise HTTPException(404, "This plan has no such file.")
        content = await run_in_threadpool(offered.content, shown.solution)
        return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, offered.media_type)

    def _desk(self, request: Request) -> Desk:
        if (desk := self._office.desks.get(request.path_params["desk"])) is None:
            raise HTTPException(404, "This task is no longer kept. Reload the page to start a new one.")
        return desk


def _fields(task: Task) -> dict[str, str]:
    return {name: value for name, value in vars(task).items() if name != "files"}


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"This is larger than the limit of {limit // 1_000_000} MB.")
    return bytes(body)


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 400)
