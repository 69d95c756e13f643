"""A small task's time goes mostly on imports, so those that it does not need stay out."""

import subprocess
import sys

SHOP = "\n".join(f"{job} goes on {machine} for 3 min" for job in "AB" for machine in ("M1", "M2"))


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


def test_statements_are_scheduled_without_the_large_libraries():
    loaded = run(f"import sys, llmp; assert llmp.plan({SHOP!r}, 'jobshop').optimal; print(*sys.modules)")
    assert "ortools" in loaded
    assert not {"pandas", "pydantic", "chardet", "openai"} & set(loaded)


def test_a_program_that_uses_ortools_itself_gets_all_of_it():
    assert run(
        "import llmp.scheduling.shared.sat, pandas; from ortools.sat.python.cp_model import CpModel;"
        "print(len(CpModel().new_bool_var_series('x', pandas.Index(range(3)))))"
    ) == ["3"]
