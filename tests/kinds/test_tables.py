"""Rounds from tables, as spreadsheets save them."""

import json
import re
from pathlib import Path

import pytest

from llmp.cli.main import main

ROUNDS = Path(__file__).parents[2] / "problems" / "rounds"


@pytest.fixture
def plan_with(tmp_path, capsys):
    def plan(task, *tables):
        options = []
        for number, table in enumerate(tables):
            (file := tmp_path / f"{number}.csv").write_text(table, encoding="utf-8")
            options += ["--with", str(file)]
        main(["plan", task, "--domain", "rounds", "--json", *options])
        return json.loads(capsys.readouterr().out)

    return plan


def test_semicolons_and_decimal_commas_give_the_same_problem(plan_with):
    tables = [(ROUNDS / f"city-{name}.csv").read_text(encoding="utf-8") for name in ("stops", "vans")]
    german = [re.sub(r"(?<=\d)\.(?=\d)", ",", table.replace(",", ";")) for table in tables]
    plain, other = (plan_with("vehicles drive at 20 km/h", *each) for each in (tables, german))
    assert plain["status"] == "solved"
    assert other["problem_pddl"] == plain["problem_pddl"]


def test_a_matrix_may_end_each_row_with_a_separator(plan_with):
    assert plan_with("there is 1 van", "minutes,depot,A,\ndepot,0,3,\nA,4,0,\n")["cost"] == 7


def test_digits_of_full_width_are_digits(plan_with):
    assert plan_with("there is 1 van", "minutes,depot,A\ndepot,0,１２．５\nA,4,0\n")["cost"] == 16.5


@pytest.mark.parametrize("depot", ["Hub.", "Ｈｕｂ"])
def test_a_name_with_a_full_stop_or_wide_letters_is_asked_about(plan_with, depot):
    result = plan_with("", "stop,x,y\nHub,0,0\nA,3,4\n", f"van,depot\nRed,{depot}\n")
    assert "one and the same" in result["questions"][0]


@pytest.mark.parametrize(
    ("table", "fault"),
    [("stop,x,y\n,0,0\n,3,4\n", 'no row has anything under "stop"'), ("x,y,load\n1,2,\n3,-4,5\n", "no header")],
)
def test_stops_without_names_are_refused_for_that(plan_with, table, fault):
    assert fault in plan_with("there is 1 van", table)["issues"][0]["message"]


def test_a_matrix_takes_its_unit_from_its_corner_and_refuses_an_unclear_number(plan_with):
    task, matrix = "there is 1 van. vehicles drive at 60 km/h", "km;depot;A\ndepot;0;{}\nA;4;0\n"
    assert plan_with(task, matrix.format("3,5"))["cost"] == 7.5
    assert "thousands or a decimal" in plan_with(task, matrix.format("3,500"))["issues"][0]["message"]
