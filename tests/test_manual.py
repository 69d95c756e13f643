"""The manual's examples that need no model."""

import re
import shlex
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
def test_shown_output_is_real(example, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = example.split("\n", 1)
    assert main(shlex.split(command)[2:]) == 0
    printed = capsys.readouterr().out
    assert all(part in printed for part in shown.split("...\n"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
