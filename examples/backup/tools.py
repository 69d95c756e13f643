"""Back up this folder's files into a temporary folder, or into BACKUP_FOLDER.

llmp run examples/backup/problem.pddl --domain examples/backup --tools examples/backup/tools.py --parallel 4
"""

import asyncio
import gzip
import hashlib
import os
import tempfile
from pathlib import Path

import llmp

SOURCE = Path(__file__).parent
TARGET = Path(os.environ.get("BACKUP_FOLDER") or tempfile.mkdtemp(prefix="backup-"))
MANIFEST = TARGET / "SHA256SUMS"

tools = llmp.Tools(timeout=60)


def write_whole(path, data):
    """A file that exists is complete, so the sensor cannot take half of one for a finished step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(data)
    draft.replace(path)


@tools.action(idempotent=True)
def compress(file):
    data = gzip.compress((SOURCE / file).read_bytes())
    write_whole(TARGET / f"{file}.gz", data)
    return f"{len(data)} bytes"


@tools.action(idempotent=True)
async def verify(file):
    data = gzip.decompress(await asyncio.to_thread((TARGET / f"{file}.gz").read_bytes))
    if data != (SOURCE / file).read_bytes():
        raise llmp.StepFailed(f"the archive of {file} differs from the file")
    return hashlib.sha256(data).hexdigest()


@tools.action(idempotent=True)
def write_manifest(*, inputs):
    write_whole(MANIFEST, "".join(f"{step.output}  {step.args[0]}\n" for step in inputs).encode())
    return MANIFEST


@tools.sensor("compressed", "listed")
def look():
    files = sorted(path.name for path in SOURCE.iterdir() if path.is_file())
    facts = [("file", name) for name in files]
    facts += [("compressed", name) for name in files if (TARGET / f"{name}.gz").exists()]
    return [*facts, ("listed",)] if MANIFEST.exists() else facts
