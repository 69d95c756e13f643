"""Find a domain by its name or its path."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from llmp.domain.folder import DomainFolder, bare_folder, load_folder, manifest_of, pddl_file_of
from llmp.domain.general import NAME_FORMS
from llmp.domain.plan_rules.forms import rule_forms
from llmp.domain.shipped import SHIPPED, is_shipped
from llmp.domain.toml_lines import FolderError
from llmp.errors import InputError, Issue, has_errors
from llmp.pddl.reader import read_domain
from llmp.pddl.sources import Source, Text, load

Opened = tuple[DomainFolder | None, list[Issue]]


def named_domains() -> dict[str, Path]:
    """The shipped folders, and those under the folders of LLMP_DOMAINS, which win a clash."""
    roots = [Path(root).expanduser() for root in os.environ.get("LLMP_DOMAINS", "").split(os.pathsep) if root]
    return {
        manifest.parent.name: manifest.parent
        for root in [SHIPPED, *reversed(roots)]
        for manifest in sorted(root.glob("*/domain.toml"))
    }


def locate(domain: str | Path) -> Path:
    """A domain folder or a PDDL file. A known name wins over a folder of that name that holds no domain."""
    path = Path(domain).expanduser()
    if os.path.isfile(path) or any(os.path.isfile(path / name) for name in ("domain.toml", "domain.pddl")):  # noqa: PTH113
        return path.parent if path.name == "domain.toml" else path
    known = {name.casefold(): folder for name, folder in named_domains().items()}
    if str(domain).casefold() in known:
        return known[str(domain).casefold()]
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{domain}: this folder holds no domain.pddl or domain.toml")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{domain}: no such file or folder")
    near = difflib.get_close_matches(str(domain).casefold(), known, n=1)
    hint = f'Did you mean "{near[0]}"? ' if near else ""
    raise InputError(f'There is no domain "{domain}". {hint}Give a path, or one of: {", ".join(known)}.')


def files_of(path: Path) -> Iterator[Path]:
    """Every file that loading a domain may read. The manifest is named before it is opened."""
    if not path.is_dir():
        yield path
        return
    yield from (path / name for name in ("domain.toml", "domain.pddl", "rules.lp", "examples.txt"))
    if (path / "domain.toml").exists():
        manifest = manifest_of(path)
        yield path / Path(manifest.pddl).expanduser()
        yield from (path / name for name in (*manifest.shared_rules, *manifest.variants))


def pddl_source(domain: Source) -> Source:
    path = domain if isinstance(domain, Text) else locate(domain)
    return pddl_file_of(path) if isinstance(path, Path) and path.is_dir() else path


def open_domain(domain: Source) -> Opened:
    """The domain and the faults of its PDDL. With errors among them, the domain is good only for finding more.

    Raises FolderError for faults in `domain.toml`.
    """
    path = domain if isinstance(domain, Text) else locate(domain)
    pddl, issues = read_domain(*load(pddl_source(path)))
    if pddl is None:
        return None, issues
    if isinstance(path, Text) or not path.is_dir() or has_errors(issues):
        return _with_general_forms(bare_folder(pddl)), issues
    folder, faults = load_folder(path, pddl, checks_examples=not is_shipped(path))
    if faults:
        raise FolderError(faults)
    return _with_general_forms(folder), issues


def _with_general_forms(folder: DomainFolder) -> DomainFolder:
    return replace(folder, forms=(*folder.forms, *NAME_FORMS, *rule_forms(folder)))
