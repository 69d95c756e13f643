"""The domains of a batch, each opened once, and the reference problems in them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from llmp.batch.tasks import Text
from llmp.domain.building import build
from llmp.domain.folder import DomainFolder
from llmp.domain.library import Opened, named_domains, open_domain
from llmp.domain.scene import Scene
from llmp.domain.statements import parse_readback
from llmp.errors import InputError
from llmp.pddl_files import parse_problem

_KEPT = 64
_DECLARED = re.compile(r"^[^;\n]*?\(\s*:domain\s+([^\s()]+)", re.IGNORECASE | re.MULTILINE)


class Domains:
    def __init__(self) -> None:
        self.open = lru_cache(_KEPT)(open_domain)
        self._called = lru_cache(_KEPT)(self._find)

    def of_problem(self, problem: Text, domain: str | None) -> Opened:
        """With no domain given, the known domain that the problem declares."""
        declared = _DECLARED.search(problem.content)
        if found := domain or (declared and self._called(declared[1].lower())):
            return self.open(found)
        raise InputError(f"{problem.file}: its domain is unknown. Give --domain, or put domain.pddl beside it.")

    def reference(self, text: Text, own_domain: str | None, tasks_domain: str | None) -> Scene:
        """A reference is a PDDL problem or statements. Raises InputError if it has a fault."""
        if not _DECLARED.search(text.content) and not text.file.lower().endswith(".pddl"):
            return self._stated(text, tasks_domain)
        opened = parse_problem(self.of_problem(text, own_domain or tasks_domain), text.content, text.file)
        if opened.scene is None:
            fault = next(issue for issue in opened.issues if issue.severity == "error")
            raise InputError(f"{fault.file}:{fault.line or 1}: the reference cannot be used: {fault.message}")
        return opened.scene

    def _stated(self, text: Text, domain: str | None) -> Scene:
        faults: list[tuple[int, str]] = []
        for folder in filter(None, [self.open(domain)[0]] if domain else (each for _, each in self._known())):
            passages, strays = parse_readback(text.content, folder.forms)
            if strays:
                faults.append((len(strays), f'line {strays[0][0]}, "{strays[0][1]}", is no statement'))
            elif (draft := build(folder, [each for passage in passages for each in passage.statements])).scene:
                return draft.scene
            else:
                faults.append((0, draft.questions[0].text))
        cause = min(faults)[1] if faults else "its domain has faults"
        raise InputError(f"{text.file}: the reference cannot be used: {cause}")

    def _known(self) -> Iterator[tuple[str, DomainFolder]]:
        for path in map(str, named_domains().values()):
            with suppress(InputError):
                if folder := self.open(path)[0]:
                    yield path, folder

    def _find(self, pddl_name: str) -> str | None:
        return next((path for path, folder in self._known() if folder.pddl.name == pddl_name), None)
