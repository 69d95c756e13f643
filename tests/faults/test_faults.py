"""Model-written cases that once went wrong. Each `expected.json` has a command, and says why its outcome is right."""

import json
import shutil
from pathlib import Path

import pytest

from llmp.cli.main import main

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/expected.json"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path, monkeypatch, capsys):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    monkeypatch.chdir(shutil.copytree(case, tmp_path / "case"))
    monkeypatch.setenv("LLMP_MODEL", "none.gguf")
    monkeypatch.setenv("TZ", "UTC")
    if "symk" in expected["args"]:
        pytest.importorskip("up_symk")
    code = main([*expected["args"], "--json"])
    result = json.loads(capsys.readouterr().out)
    assert code in expected["exit"], expected["why"]
    if code == 0:
        assert {name: result[name] for name in expected.get("fields", {})} == expected.get("fields", {})
        if "ends" in expected:
            assert max(step["end"] for step in result["steps"]) == expected["ends"]
    said = json.dumps([result["questions"], result["issues"], result["explanation"]], ensure_ascii=False).lower()
    assert [word for word in expected.get("must_mention", []) if word.lower() not in said] == []
    for name, held in expected.get("files", {}).items():
        text = Path(name).read_text(encoding="utf-8")
        assert text.splitlines() == held if isinstance(held, list) else held in text
