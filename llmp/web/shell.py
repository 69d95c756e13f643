"""The parts of the page that never change. The script fills its regions."""

from pathlib import Path

from llmp.report.markup import tag, written
from llmp.web.desk import Office

_SHELL = Path(__file__).with_name("shell.html")


def shell(office: Office) -> str:
    choices = "".join(written(tag("option", name, value=name)) for name in office.domains)
    return _SHELL.read_text(encoding="utf-8").replace("<!-- domains -->", choices)
