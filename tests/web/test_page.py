"""The page in a real browser, and the requests that its server refuses."""

import http.client
import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import icalendar
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.workflow.support import outline

ERRAND = "now: the robot is in hall\nnow: mug is in kitchen\ngoal: mug is in study"
MARKUP = "<img src=x onerror=document.title=1>"
TABLE = f"ID,Task,Hours,Owner,After,Mood\n1,{MARKUP},2,Ana,,calm\n2,Launch,1,Ben,1,\n"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH, so the page is not tested in a browser")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def tab(browser, served):
    """Opens a tab. None may raise an error, or ask for anything but the server's own addresses."""
    context, faults, own = browser.new_context(), [], []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.startswith(tuple(own)) or faults.append(request.url))

    def opened(url=served.url):
        own.append(url)
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector("body[data-ready]")
        return page

    yield opened
    context.close()
    assert faults == []


def send(page, field, text, key="Enter"):
    page.fill(field, text)
    page.press(field, key)


def plan(page, text):
    send(page, "#text", text, "Control+Enter")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_plan_answer_and_correct_by_keyboard_in_tabs_that_do_not_mix(tab, model):
    page, other, calls = tab(), tab(), model.calls
    plan(page, ERRAND.partition("\n")[2])
    plan(other, "now: a is on b\ngoal: b is on a")
    expect(page.locator("#answer")).to_be_focused()
    send(page, "#answer", "now: the robot is in hall")
    expect(page.locator("#result")).to_contain_text("Set mug down in study")

    page.press("#claim-1-0", "Enter")
    send(page, "#line", "goal: mug lurks")
    expect(page.locator("#alert")).to_contain_text("fits no form")
    expect(page.locator(".offered button").first).to_contain_text("goal:")
    send(page, "#line", "goal: mug is in attic")
    expect(page.locator("#result .steps")).to_contain_text("Set mug down in attic")
    expect(page.locator("#claim-1-0")).to_be_focused()

    expect(page.locator("#stale")).to_be_hidden()
    other.fill("#text", "now: a is on c")
    expect(other.locator("#stale")).to_be_visible()
    page.fill("#say", "half a thought")
    page.reload()
    expect(page.locator("#say")).to_have_value("half a thought")
    expect(page.locator("#text")).to_have_value("now: mug is in kitchen\ngoal: mug is in attic")
    twin = tab(page.url)
    click(twin, "Undo")
    expect(twin.locator("#result .steps")).to_contain_text("down in study")
    page.reload()
    expect(page.locator("#result .steps")).to_contain_text("down in attic")
    expect(other.locator("#result")).to_contain_text("domain blocks")
    assert model.calls == calls


def test_upload_confirm_revise_ask_and_download_at_a_phones_width(tab):
    page = tab()
    page.set_viewport_size({"width": 375, "height": 700})
    page.set_input_files("#picker", {"name": "tasks.csv", "mimeType": "text/csv", "buffer": TABLE.encode()})
    expect(page.locator(".file")).to_contain_text("tasks.csv")
    plan(page, "work starts on 2027-03-01 at 9am")
    expect(page.locator(".question")).to_contain_text('the column "Mood"')
    expect(page.get_by_role("link", name="Calendar")).to_have_count(0)
    click(page, "Yes, the reading is right")
    expect(page.locator("#result h1")).to_contain_text("The plan works")
    send(page, "#say", "Ben is busy 2027-03-01 11:00-14:00")
    expect(page.locator("#result li.moved")).to_contain_text("Launch")
    send(page, "#say", "why not: Launch is due by 2027-03-01 12:00")
    expect(page.locator("#result h1")).to_contain_text("There is no plan")
    click(page, "Back")
    with page.expect_download() as download:
        page.get_by_role("link", name="Calendar").click()
    events = icalendar.Calendar.from_ical(download.value.path().read_bytes()).events
    assert [each.start.isoformat() for each in events] == ["2027-03-01T09:00:00+01:00", "2027-03-01T14:00:00+01:00"]
    expect(page.locator("#result .steps")).to_contain_text(MARKUP)
    assert page.evaluate("[document.title, document.images.length, document.documentElement.scrollWidth]") == [
        "llmp",
        0,
        375,
    ]


def test_prose_can_be_stopped_and_shows_its_used_and_unread_words(tab, model):
    page, first = tab(), ["now: the robot is in hall"]
    second = {"statements": ERRAND.split("\n")[1:], "unread": [{"words": "gently", "reason": "inexpressible"}]}
    notes = [{"number": 1, "statements": first}, {"number": 2, **second}]
    model.replies = [json.dumps({"sentences": notes, "faults": []})]
    model.may_answer.clear()
    page.select_option("#domain", "delivery")
    plan(page, "The robot is in the hall. Bring the mug from the kitchen to the study, gently.")
    expect(page.locator("#status")).to_contain_text("Reading")
    click(page, "Stop")
    expect(page.locator("#alert")).to_have_text("Stopped.")
    model.may_answer.set()
    click(page, "Plan")
    expect(page.locator("#reading mark")).to_have_text("gently")
    page.hover("#claim-1-1")
    expect(page.locator(".used.lit")).to_have_text(["mug", "study"])


def test_a_run_waits_for_approval_can_be_stopped_and_asks_again_after_a_replan(tab, served, calls):
    page, hold = tab(), served.folder / "hold"
    plan(page, ERRAND)
    click(page, "Run…")
    expect(page.locator("#run .status.pending")).to_have_count(4)
    assert not calls.exists()
    hold.touch()
    click(page, "Approve and run")
    expect(page.locator("#run .status.running")).to_have_count(1)
    page.reload()
    click(page, "Stop")
    expect(page.locator("#status")).to_have_text("Stopping")
    hold.unlink()
    expect(page.locator("#run h1")).to_have_text("The run was interrupted")
    assert calls.read_text() == "move kitchen\n"
    click(page, "Go on")
    expect(page.locator("#run .replan")).to_contain_text("the door is locked")
    assert calls.read_text() == "move kitchen\npick mug\n"
    click(page, "Approve and run")
    expect(page.locator("#run h1")).to_have_text("The goal is reached")
    page.click("#claim-2-0")
    send(page, "#line", "goal: mug is in hall")
    expect(page.locator("#alert")).to_contain_text("run has begun")


@pytest.mark.parametrize(("answer", "moves"), [("It happened", 1), ("It did not", 2)])
def test_a_step_whose_outcome_is_unknown_is_repeated_only_if_it_did_not_happen(tab, served, calls, answer, moves):
    page = tab()
    (served.folder / "lose").touch()
    plan(page, ERRAND.replace("study", "attic"))
    click(page, "Run…")
    click(page, "Approve and run")
    expect(page.locator("#run .status.unknown")).to_have_count(1)
    assert calls.read_text() == "move kitchen\n"
    click(page, answer)
    expect(page.locator("#run h1")).to_have_text("The goal is reached")
    assert calls.read_text() == "move kitchen\n" * moves + "pick mug\nmove attic\ndrop mug\n"


def test_a_workflow_is_planned_over_the_tools_and_answered(tab, shop, model):
    page = tab(shop.url)
    model.replies = [outline("sales"), "The shop sold 40 units."]
    model.may_answer.set()
    page.select_option("#domain", "workflow")
    plan(page, "How is the shop doing?")
    expect(page.locator("#result .steps")).to_contain_text("sales")
    click(page, "Run…")
    click(page, "Approve and run")
    expect(page.locator("#run p.lines")).to_have_text("The shop sold 40 units.")


def fetch(served, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(served.url).netloc, timeout=30)
    connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.getheader("Location") or response.read().decode()


def test_requests_without_the_token_or_from_elsewhere_are_refused(served):
    address = urlsplit(served.url)
    desk = fetch(served, address.path)[1]
    assert address.hostname == "127.0.0.1"
    assert fetch(served, f"{desk}stop", "POST", Origin=f"http://{address.netloc}")[0] == 202
    for path in ("/", "/static/page.js", desk.replace(address.path, "/"), desk.replace(address.path, "/wrong/")):
        assert fetch(served, path)[0] == 403
    for headers in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Host": f"other.invalid:{address.port}"}):
        assert fetch(served, f"{desk}state", **headers)[0] == fetch(served, f"{desk}stop", "POST", **headers)[0] == 403


def act(served, desk, **order):
    status, text = fetch(served, f"{desk}act", "POST", json.dumps(order))
    state = {"job": status == 202, "version": -1, "regions": {"alert": text}}
    while state["job"]:
        state = json.loads(fetch(served, f"{desk}state?after={state['version']}")[1])
    return {**state["regions"], "seen": state.get("seen")}


def test_the_server_reads_only_what_it_was_given_and_acts_only_on_what_was_seen(served):
    desk, own = fetch(served, urlsplit(served.url).path)[1], served.folder / "own.pddl"
    own.write_text("(define (domain own))")
    assert "There is no domain" in act(served, desk, action="plan", text=ERRAND, domain=str(own))["alert"]
    assert fetch(served, f"{desk}files?name=big.csv", "POST", b"x" * 10_000_001)[0] == 413
    assert fetch(served, f"{desk}act", "POST", b"[")[0] == 400
    assert "The plan works" in act(served, desk, action="plan", text=ERRAND, domain="delivery")["result"]
    assert "has changed" in act(served, desk, action="prepare", seen="an earlier one")["alert"]


def test_a_calendar_is_read_again_when_a_change_leads_to_other_days(served):
    desk = fetch(served, urlsplit(served.url).path)[1]
    fetch(
        served,
        f"{desk}files?name=ana.ics",
        "POST",
        (Path(__file__).parents[2] / "examples/meetings/ana.ics").read_bytes(),
    )
    task = "the meeting is for Ana\nthe meeting lasts 1 hour\nthe meeting can be 2027-03-17 9:00-12:00"
    seen = act(served, desk, action="plan", text=task, domain="meeting", zone="Europe/Berlin")["seen"]
    later = act(served, desk, action="say", seen=seen, text="correction: the meeting can be 2027-04-07 9:00-12:00")
    assert "Wed 7 April 09:30-10:30" in later["result"]
