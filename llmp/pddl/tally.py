"""The faults of many files as one result, with a summary by kind of fault."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from llmp.errors import Issue, has_errors
from llmp.results import Result


@dataclass(frozen=True)
class KindOfFault:
    """How many faults have the code and the severity, and in how many files."""

    code: str
    severity: str
    faults: int
    files: int


@dataclass(kw_only=True)
class Tally(Result):
    """`files` gives each file's own status. `summary` has errors first, and then the most widespread."""

    files: dict[str, str] = field(default_factory=dict)
    summary: list[KindOfFault] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"files": self.files, "summary": [asdict(kind) for kind in self.summary]}


def tally(found: Mapping[str, Sequence[Issue]]) -> Tally:
    issues = [issue for some in found.values() for issue in some]
    faults = Counter((issue.code, issue.severity) for issue in issues)
    files = Counter(kind for some in found.values() for kind in {(issue.code, issue.severity) for issue in some})
    summary = [KindOfFault(*kind, faults[kind], files[kind]) for kind in faults]
    return Tally(
        status="invalid" if has_errors(issues) else "valid",
        issues=issues,
        files={file: "invalid" if has_errors(some) else "valid" for file, some in found.items()},
        summary=sorted(summary, key=lambda kind: (kind.severity, -kind.files, -kind.faults, kind.code)),
    )
