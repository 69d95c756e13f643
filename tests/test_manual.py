"""The manual's examples that need no model."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from llmp.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "example", [block for page in PAGES for block in blocks(page, "console")], ids=lambda b: b[:50]
)
def test_shown_output_is_real(example, capsys, monkeypatch, tmp_path):
    for name in ("domains", "examples", "problems"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    for command, shown in re.findall(r"^\$ llmp (.*)\n((?:(?!\$ ).*\n)*)", example, re.MULTILINE) or [("", "")]:
        assert main(shlex.split(command)) == 0
        printed = capsys.readouterr().out
        assert [part for part in shown.split("...\n") if part not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
