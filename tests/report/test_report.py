"""The HTML report, as a browser shows it."""

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.execution.records import RunStep
from llmp.reading.claims import Part, Reading, Unread
from llmp.report.graph import direct_links
from llmp.report.page import page
from llmp.results import SentenceReading
from llmp.solution import Solution

ROOT = Path(__file__).parents[2]
MARKUP = "</td><script>document.title='x'</script><img src=x.png>"
TASK = f"""# Ada is in the gym with a <b>towel</b> & Max is in the hall.
now: robot Ada is in gym
now: "{MARKUP}" is in gym
now: robot Max is in hall
# Thanks!
# Swap.
goal: "{MARKUP}" is in hall
goal: robot Max is in gym
"""


class Parsed(HTMLParser):
    """The page's tags, and the text that directly follows each."""

    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append([tag, dict(attributes), ""])

    def handle_endtag(self, tag):
        self.tags.append([f"/{tag}", {}, ""])

    def handle_data(self, data):
        if self.tags:
            self.tags[-1][2] += data

    def texts(self, tag, css_class=None):
        return [text for name, its, text in self.tags if name == tag and css_class in (None, its.get("class"))]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    return program


@pytest.fixture
def shown(browser, tmp_path):
    """Lays a page out in a frame, and gives what a script outside it then finds."""

    def measure(file, expression):
        probe = tmp_path / "probe.html"
        script = f"const d = frames[0].document; document.body.textContent = JSON.stringify({expression})"
        probe.write_text(f"<iframe src='{file.name}' width=900></iframe><script>onload = () => {{{script}}}</script>")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
        flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        done = subprocess.run([browser, *flags, probe.as_uri()], capture_output=True, text=True, timeout=90, check=True)
        return json.loads(Parsed(done.stdout).texts("body")[0])

    return measure


def test_in_a_browser_words_stay_text_and_bars_stand_at_their_times(shown, tmp_path):
    file = tmp_path / "report.html"
    task = f'work starts at 8am\n"{MARKUP}" goes on mixer for 30 min\n"{MARKUP}" goes on oven for 90 min'
    assert main(["plan", task, "--domain", "jobshop", "--html", str(file)]) == 0
    found = shown(
        file,
        """{title: d.title, text: d.body.innerText, active: d.querySelectorAll('script,img,link,[src],[href]').length,
        loaded: frames[0].performance.getEntriesByType('resource').length,
        overflow: d.documentElement.scrollWidth - d.documentElement.clientWidth,
        bars: [...d.querySelectorAll('.bar')].map(b => [b.offsetLeft, b.offsetWidth].map(
            size => Math.round(120 * size / b.parentNode.offsetWidth)))}""",
    )
    assert found["title"].startswith("llmp: ") and MARKUP in found["text"]
    assert (found["active"], found["loaded"], found["overflow"]) == (0, 0, 0)
    assert found["bars"] == [[0, 30], [30, 90]]


def test_a_plan_shows_its_reading_changes_and_dependencies():
    result = llmp.plan(TASK, "delivery")
    report = Parsed(result._repr_html_())
    assert report.texts("span", "used")[:4] == ["Ada", "gym", "Max", "hall"]
    assert " with a <b>towel</b> & " in report.texts("/span")
    assert report.texts("mark") == ["Thanks!"]
    assert set(result.assumptions) <= set(report.texts("li"))
    assert f"{MARKUP} is in hall" in report.texts("li", "new") and f"{MARKUP} is in gym" in report.texts("li", "gone")
    # Ada's three steps are a chain, and Max's move waits for none of them.
    assert (len(report.texts("rect")), len(report.texts("path", "arrow"))) == (4, 2)
    assert not {"script", "img", "b", "html"} & {tag for tag, *_ in report.tags}


def test_unused_words_are_marked_in_their_sentence():
    sentence = "Take the mug to room 7, not room 17."
    part = Part(sentence, (0, len(sentence)), unread=(Unread((21, 22), "unknown"),))
    result = Solution(status="needs_input", reading=[SentenceReading(sentence=sentence, statements=("x",))])
    result.understood = Reading(sentence, (part,))
    assert Parsed(page(result)).texts("mark") == ["7"]


def test_a_stored_run_shows_its_replan(tmp_path):
    tools = llmp.Tools()

    @tools.action("move")
    def move(robot, source, target):
        if (source, target) == ("hall", "study"):
            raise llmp.StepFailed("<locked>")

    solution = llmp.plan("now: the robot is in hall. rooms: attic. goal: the robot is in study", "delivery")
    run = llmp.run(solution, tools, retries=0)
    assert main(["runs", run.run_id, "--html", str(tmp_path / "run.html")]) == 0
    report = Parsed((tmp_path / "run.html").read_text(encoding="utf-8"))
    assert "1. Move robot from hall to study" in report.texts("li", "gone")
    assert "3. Move robot from attic to study" in report.texts("li", "new")
    assert any("<locked>" in text for text in report.texts("li"))


def test_a_report_has_the_faults_and_never_replaces_an_input(tmp_path):
    problem, file = tmp_path / "p.pddl", tmp_path / "p.html"
    problem.write_text(text := (ROOT / "problems/blocks/swap.pddl").read_text().replace("(clear", "(claer"))
    assert main(["solve", "blocks", str(problem), "--html", str(file)]) == 3
    assert "claer" in Parsed(file.read_text(encoding="utf-8")).texts("li", "error")[0]
    assert main(["solve", "blocks", str(problem), "--html", str(problem)]) == 2
    assert problem.read_text() == text


@given(st.lists(st.sets(st.integers(0, 7)), max_size=8))
def test_the_graph_keeps_every_order_with_no_needless_arrow(needs):
    def closure(links):
        above = {}
        for number, direct in links.items():
            above[number] = set(direct).union(*(above[each] for each in direct))
        return above

    full = {number: tuple(each for each in its if each < number) for number, its in enumerate(needs)}
    links = direct_links([RunStep(action="", args=(), text="", id=n, depends_on=its) for n, its in full.items()])
    assert closure(links) == (above := closure(full))
    assert not any(one in above[other] for direct in links.values() for one in direct for other in direct)
