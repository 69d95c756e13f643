"""Tables as people save them give the plan of the clean one, or name what is wrong."""

import csv
import io
import json
from datetime import date, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.domain.library import open_domain
from llmp.inputs.attachments import Attachment
from llmp.inputs.task_files import TaskFiles
from llmp.mcp.access import Access
from llmp.mcp.service import Service

CLEAN = "ID,Task,Duration,Owner,Predecessors\n1,Kick-off,2h,Ana; Ben,\n2,Interviews,3h,Ana,1\n3,Hosting,90 min,Ben,1\n"
CLEAN += '4,Launch,30 min,Ben,"2, 3"\n'
FOLDERS = {name: open_domain(name)[0] for name in ("project", "jobshop")}


def read(data, domain="project", name="tasks.csv"):
    source = Attachment(name, data.encode() if isinstance(data, str) else data)
    return TaskFiles("", [source]).given(FOLDERS[domain])


def said(data, **options):
    return [str(each) for passage in read(data, **options).passages for each in passage.statements]


def plan(table, task="", **options):
    return llmp.plan(task, files=[Attachment("tasks.csv", table.encode())], explain=False, **options)


def workbook(*sheets, merge=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Tab {index}") if index else book.active
        for row in rows:
            sheet.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save(data)
    return data.getvalue()


def test_a_table_picks_its_domain_and_the_read_back_cites_its_rows(tmp_path, capsys):
    (tmp_path / "tasks.csv").write_text(CLEAN)
    assert main(["plan", "--with", str(tmp_path / "tasks.csv"), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["domain"], result["makespan"]) == ("project", 330)
    assert result["reading"][3] == {
        "sentence": f"{tmp_path / 'tasks.csv'}, row 5: Launch",
        "statements": ["Launch takes 30 min", "Launch needs Ben", "Launch comes after Interviews, Hosting"],
    }


@pytest.mark.parametrize(
    "table",
    [
        "Launch plan;;;\n\nWHO;depends on;Hours;Task name\nAna & Ben;-;2;Kick-off\nAna;kick-off;3,0;Interviews\n;;;\n"
        "Ben;Kick-off;1,5;Hosting\nBen;Interviews, Hosting;0,5;Launch\n;;7;Total\n",
        "#\tActivity\tTime (min)\tAssigned to\tAfter\n01\tKick-off\t120\tAll\t\n02\tInterviews\t180\tAna\t1FS\n"
        "03\tHosting\t90\tBen\t1.0\n04\tLaunch\t30\tBen\t2 3\n",
        "| Task | Duration | Owner | Blocks |\n|-|:-:|-|-|\n| Kick-off | 2:00 | Ana, Ben | Interviews; Hosting |\n"
        "| Interviews | 3:00:00 | Ana | Launch |\n| Hosting | 1:30 | Ben | Launch |\n| Launch | 0:30 | Ben | |\n",
    ],
)
def test_other_layouts_give_the_same_plan_from_a_file_or_pasted(table):
    assert (result := plan(table)).status == "solved"
    assert result.makespan == 330
    if not table.startswith("Launch plan"):
        assert llmp.plan(f"work starts at 9am\n{table}Ana is busy 9-10", explain=False).steps[0].start == 600


def test_a_workbooks_values_merged_cells_and_other_sheets():
    rows = [["Plan"], [], ["ID", "Task", "Duration (hours)", "Owner", "After", "Due"]]
    rows += [[1, "Dig", 1 / 3, "Ana"], [2, "Fill", timedelta(hours=26), None, 1, date(2027, 3, 4)]]
    data = workbook(rows, [["Holidays"]], merge="D4:D5")
    assert said(data, name="a.xlsx") == [
        *("Dig takes 20 minutes", "Dig needs Ana", "Fill takes 1560 minutes", "Fill needs Ana"),
        *("Fill comes after Dig", "Fill is due by 2027-03-04"),
    ]
    assert read(data, name="a.xlsx").unknown == ["a.xlsx, sheet Tab 1"]
    with pytest.raises(llmp.InputError, match="cell C2: the formula has no value"):
        read(workbook([["Task", "Hours", "After"], ["Dig", 1, "=A3"]]), name="a.xlsx")


def test_a_column_that_is_not_understood_is_named_and_holds_the_plan_back():
    table = "Task,Hours,Only on,Notes,Unused\nDig,1,Friday,deep,\n"
    result = plan(table)
    assert (result.status, result.provisional, len(result.steps)) == ("needs_input", True, 1)
    assert [(each.text, each.reason) for each in result.unread] == [
        ('tasks.csv: the column "Notes"', "aside"),
        ('tasks.csv: the column "Only on"', "unknown"),
    ]
    assert "Only on" in result.questions[0]
    assert plan(table, accept=True).status == plan(table, answers=["yes"]).status == "solved"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("5,Party,soon,Ana,4", 'row 6: "soon" under "Duration" is no duration'),
        ("5,Party,1h,Ana,9", 'row 6: "9" under "Predecessors" names no row'),
        ("5,Party,1h,Ana,4FS+2d", "has a lag"),
        ("5,Party,1h,Ana,2,3", "more cells than there are headings"),
        ("5,Party,1h,Ana/Ben,4", "both or either"),
        ("5,Party,1h,Ana[50%],4", "share of someone's time"),
        ("3,Party,1h,Ana,", 'may mean "Hosting" or "Party"'),
        (",Launch,1h,Ana,\n,launch,1h,Ana,", "is in row 6 too"),
    ],
)
def test_a_fault_names_its_row_and_cause(row, message):
    with pytest.raises(llmp.InputError, match=message):
        plan(CLEAN + row)


def test_a_columns_dates_show_whether_day_or_month_comes_first():
    def due(*dates):
        return said("Task,Hours,Due\n" + "".join(f"T{i},1,{each}\n" for i, each in enumerate(dates)))[1].split()[-1]

    assert (
        due("3/4/2027", "19/4/2027") == due("4/3/27", "4/19/27") == due("03.04.2027") == due("2027/4/3") == "2027-04-03"
    )
    for unclear, cause in (("3/4/2027", "day or the month"), ("46465", "serial number")):
        with pytest.raises(llmp.InputError, match=cause):
            due(unclear)


def test_rows_of_one_name_stay_two_tasks_and_a_choice_stays_a_choice():
    assert said("ID,Task,Days,Who,After\n1,Review,1,Ana or Ben,\n2,Review,2,anyone,1\n")[2:] == [
        *("Review #2 takes 2 days", "Review #2 needs either Ana, Ben", "Review #2 comes after Review #1")
    ]


def test_jobs_come_as_steps_or_as_a_grid():
    steps = "Job,Step,Machine,Minutes\nA,3,saw,5\nA,1,saw,10\nA,2,drill,20\n"
    assert [step.end for step in plan(steps).steps] == [10, 30, 35]
    grid = read("Job,Saw (min),Drill,Rank\nA,10,1 h,2\n", "jobshop")
    assert list(map(str, grid.passages[0].statements)) == ["A goes on Saw for 10 min", "A goes on Drill for 1 h"]
    assert grid.unknown == ['tasks.csv: the column "Rank"']


def test_a_users_domain_says_its_own_headings(tmp_path):
    (tmp_path / "domain.pddl").write_text(
        "(define (domain lamps) (:requirements :typing) (:types lamp) (:predicates (lit ?l - lamp))"
        " (:action light :parameters (?l - lamp) :effect (lit ?l)))"
    )
    (tmp_path / "domain.toml").write_text(
        'format = 1\nsummary = "Lamps"\n[forms.want]\nsay = "light {lamp}"\ngoal = "(lit ?lamp)"\n[tables.lamps]\n'
        'lamp = { headings = ["lamp"] }\non = { headings = ["wanted"], holds = "flag", say = "light {lamp}" }\n'
    )
    result = plan("Lamp,Wanted\nhall,yes\nporch,no\n", domain=tmp_path)
    assert (result.status, [step.args for step in result.steps]) == ("solved", [("hall",)])


def test_a_file_of_statements_stands_beside_the_request(tmp_path):
    (file := tmp_path / "map.txt").write_text("# The flat\n\nnow: the robot is in hall\nnow: mug is in kitchen\n")
    result = llmp.plan("goal: mug is in hall", files=[file], explain=False)
    assert (result.cost, result.reading[1].sentence) == (4, f"{file}, line 4: now: mug is in kitchen")
    file.write_text("now: the robot is in hall\nnow: mug lurks round kitchen\n")
    with pytest.raises(llmp.InputError, match=r"map.txt, line 2: .* is no statement of delivery"):
        llmp.plan("goal: mug is in hall", files=[file])


WORDS = st.lists(st.sampled_from(["and", "takes", "R&D", "=A1", "x,", "y;", "2h", "切菜", "the", "{task}"]), max_size=4)


@given(st.lists(WORDS, min_size=1, max_size=5), st.sampled_from(",;\t"), st.permutations(range(4)))
def test_any_names_in_any_order_of_columns_stay_whole(words, delimiter, order):
    names = [" ".join([f"n{index}", *each]) for index, each in enumerate(words)]
    rows = [["ID", "Task", "Minutes", "After"], *([i + 1, name, i + 5, i or ""] for i, name in enumerate(names))]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([row[i] for i in order] for row in rows)
    found = [[each.names() for each in passage.statements] for passage in read(text.getvalue()).passages]
    assert found == [[[name], [name, names[i - 1]]] if i else [[name]] for i, name in enumerate(names)]


def test_an_agent_gives_a_table_as_text_or_by_a_path_that_it_may_read(tmp_path):
    (tmp_path / "served").mkdir()
    for folder in (tmp_path, tmp_path / "served"):
        (folder / "tasks.csv").write_text(CLEAN)
    service = Service(Access([str(tmp_path / "served")]), None)
    for statements, files in ((CLEAN, []), ("", [CLEAN]), ("work starts at 9am", ["tasks.csv"])):
        assert service.plan_statements(statements, "project", files=files)["makespan"] == 330
    for outside in ("../tasks.csv", f"Ana={tmp_path / 'tasks.csv'}"):
        with pytest.raises(llmp.InputError, match="outside"):
            service.plan_statements("", "project", files=[outside])
