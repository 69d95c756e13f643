"""An export never replaces what the command read, and an old one is not passed off as new."""

import json
import os
import shutil
from argparse import Namespace
from pathlib import Path

import pytest

import llmp
from llmp.cli.exports import check_exports
from llmp.cli.main import main
from llmp.domain.shipped import SHIPPED

TASK = "work starts at 9am\nsanding takes 1 hour\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SHIPPED / "project", "mine/work")
    shutil.copytree(SHIPPED / "scheduling", "mine/scheduling")
    Path("task.txt").write_text(TASK)


def assert_kept(file, *arguments):
    before = Path(file).read_bytes()
    assert main([*map(str, arguments)]) == 2
    assert Path(file).read_bytes() == before


@pytest.mark.parametrize("file", ["work/domain.toml", "work/rules.lp", "scheduling/domain.pddl", "scheduling/work.lp"])
def test_a_domains_files_are_kept_however_it_is_found(file, monkeypatch):
    assert_kept(f"mine/{file}", "plan", "task.txt", "--domain", "mine/work", "--csv", f"mine/{file}")
    monkeypatch.setenv("LLMP_DOMAINS", "mine")
    assert_kept(f"mine/{file}", "plan", "task.txt", "--html", f"mine/{file}")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_or_another_export_is_refused(link):
    link("task.txt", "out.csv")
    assert_kept("task.txt", "plan", "task.txt", "--csv", "out.csv")
    assert_kept("task.txt", "plan", TASK, "--csv", "out.csv", "--html", "task.txt")


def test_a_stored_run_is_kept():
    run = llmp.run(llmp.plan(TASK, "project"), simulate=True)
    file = next(Path(os.environ["LLMP_HOME"], "runs").glob(f"{run.run_id}.sqlite"))
    assert_kept(file, "runs", run.run_id, "--html", file)


@pytest.mark.parametrize(
    "given", [{"tools": "task.txt"}, {"model": "task.txt"}, {"files": ["a.csv", "Ana=task.txt"]}, {"save": "task.txt"}]
)
def test_any_options_file_is_kept(given):
    with pytest.raises(llmp.InputError, match="overwritten"):
        check_exports(Namespace(html="task.txt", **given))


def test_an_export_is_replaced_by_a_new_plan_or_called_out_of_date(capsys):
    def plan(task):
        main(["plan", task, "--domain", "project", "--csv", "a.csv", "--ical", "a.ics", "--json"])
        return [each["message"] for each in json.loads(capsys.readouterr().out)["issues"] if "date" in each["message"]]

    impossible = TASK + "everything is due by 9:30"
    assert plan(impossible) == plan(TASK) == plan(TASK.replace("sanding", "sawing")) == []
    assert [message.split()[0] for message in plan(impossible)] == ["a.csv", "a.ics"]
    assert "sawing" in Path("a.csv").read_text()
