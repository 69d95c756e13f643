"""Which files a client may have read: those in the server's folders, and the domains that have names."""

import os
from collections.abc import Sequence
from pathlib import Path

from llmp.domain.library import files_of, named_domains
from llmp.domain.shipped import SHIPPED
from llmp.errors import InputError
from llmp.pddl.tokens import suggestion


class Access:
    """Paths are compared after links are followed. A refusal does not tell whether the file exists."""

    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = [_real(Path(folder).expanduser()) for folder in folders]
        for given, folder in zip(folders, self.folders, strict=True):
            if not os.path.isdir(folder):  # noqa: PTH112
                raise InputError(f"{given}: no such folder")

    def file(self, name: str) -> Path:
        path = self._find(name)
        if not os.path.isfile(path):  # noqa: PTH113
            raise InputError(f"{name}: no such file in {self._where()}. Give a file's path, or the text itself.")
        return path

    def domains(self) -> dict[str, Path]:
        """By name. A served folder may be a domain folder, or hold some."""
        held = [each.parent for folder in self.folders for each in sorted(folder.glob("*/domain.*"))]
        own = [each for each in [*held, *self.folders] if self._is_inside(each) and _is_domain(each)]
        return {**named_domains(), **{each.name: each for each in own}}

    def domain(self, name: str) -> Path:
        known = {each.casefold(): path for each, path in self.domains().items()}
        path = known.get(name.strip().casefold())
        if path is None and not Path(name).suffix and name == Path(name).name:
            near = suggestion(name.casefold(), known) or "."
            raise InputError(
                f'There is no domain "{name}"{near} Give PDDL text, a path, or one of: {", ".join(known)}.'
            )
        path = path or self._find(name)
        path = path.parent if path.name == "domain.toml" else path
        if path in named_domains().values():
            return path
        if not _is_domain(path):
            return self.file(name)
        for part in files_of(path):
            if not (self._is_inside(part) or _real(part).is_relative_to(_real(SHIPPED))):
                raise InputError(f'The domain "{name}" refers to a file outside {self._where()}, which is not read.')
            if os.path.exists(part) and not os.path.isfile(part):  # noqa: PTH110, PTH113
                raise InputError(f"{part}: this is not a plain file")
        return path

    def _find(self, name: str) -> Path:
        """A relative path is looked for in each folder."""
        inside = [
            _real(folder / name) for folder in self.folders if name.isprintable() and self._is_inside(folder / name)
        ]
        if not inside:
            raise InputError(f"{name}: this is outside {self._where()}. Pass the text itself instead.")
        return next((path for path in inside if os.path.exists(path)), inside[0])  # noqa: PTH110

    def _is_inside(self, path: Path) -> bool:
        return any(_real(path).is_relative_to(folder) for folder in self.folders)

    def _where(self) -> str:
        return f"the server's folders ({', '.join(map(str, self.folders)) or 'it was given none'})"


def _is_domain(path: Path) -> bool:
    return any(os.path.lexists(path / name) for name in ("domain.toml", "domain.pddl"))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
