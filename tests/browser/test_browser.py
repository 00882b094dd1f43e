import os
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from kbgraph.store.audits import audits

ORANGE = "#E8590C"
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def curated(empty, facts, propose, home):
    graph = empty()
    names = pd.DataFrame({"id": ["ada", "bob", "cy"], "name": ["Ada", "Bob", MARKUP]})
    graph.load(facts("cy parent ada", "cy parent bob", "ada likes tea"), names=names)
    propose("ada spouse bob 0.93", "bob likes tea 0.41", "cy likes tea 0.2")
    (home / "audits").mkdir(exist_ok=True)
    (mine := home / "audits/mine.cypher").write_text(f"// {MARKUP} $best\nRETURN '</pre>' AS text")
    yield graph
    mine.unlink()


@pytest.fixture(scope="module")
def page(curated):
    """Browser after a login."""
    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("CHROMIUM") or "chromium")
        assert chromium, "Install Chromium, or set CHROMIUM to its path."
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1200, "height": 900})
        hosts, dialogs = set(), []
        page.on("response", lambda response: hosts.add(response.url.split("/")[2]))
        page.on("dialog", lambda dialog: dialogs.append(dialog.dismiss()))
        page.goto(curated.browse("Ada"))
        page.get_by_test_id("password").fill(curated.address.password)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("Check what kbgraph found")).to_be_visible()
        yield page
        assert hosts == {f"127.0.0.1:{curated.workspace.server.ports.http}"}
        assert not dialogs


def run_editor(page):
    frames = page.get_by_test_id("frame")
    count = frames.count()
    page.get_by_test_id("editor-Run").click()
    expect(frames).to_have_count(count + 1)
    return frames.first


def guide(page):
    return page.get_by_test_id("frame").filter(has=page.get_by_test_id("carousel"))


def run_from_guide(page, words):
    guide(page).locator("pre", has_text=words).click()
    return run_editor(page)


def next_slide(page):
    guide(page).get_by_test_id("nextSlide").last.click()


def test_a_curators_visit(page, curated, lines):
    frame = run_editor(page)  # the query that the address left there
    proposal = frame.locator("g.relationship", has_text="spouse?")
    expect(proposal).to_contain_text("spouse? 0.93")
    expect(proposal.locator("path.b-outline")).to_have_attribute("fill", ORANGE)
    expect(frame.locator("g.node", has_text="Bob")).to_have_count(1)

    frame = run_from_guide(page, "The best open proposals")
    expect(frame.locator(f"g.relationship path[fill='{ORANGE}']")).to_have_count(3)

    next_slide(page)
    guide(page).locator("pre", has_text=":params").click()
    choose(page, "Ada", "spouse", "bob")
    expect(run_from_guide(page, "facts of the head").locator("g.node")).to_have_count(4)
    expect(run_from_guide(page, "shortest paths").locator("g.node")).to_have_count(3)

    next_slide(page)
    expect(run_from_guide(page, "Accept the proposal").locator("g.node")).to_have_count(2)
    choose(page, "bob", "likes", "tea")
    expect(run_from_guide(page, "Reject the proposal").locator("g.node")).to_have_count(2)
    assert curated.verdicts()[["head", "score", "verdict"]].to_numpy().tolist() == [
        ["ada", 0.93, "yes"],
        ["bob", 0.41, "no"],
    ]
    assert lines(curated.undo().verdicts) == ["bob likes tea"]

    next_slide(page)
    expect(guide(page).locator("pre")).to_have_count(len(audits()))
    expect(guide(page).locator("p", has_text="<img src=x")).to_be_visible()
    expect(run_from_guide(page, "by relation and score band")).to_contain_text('"likes"')


def choose(page, head, relation, tail):
    page.get_by_test_id("activeEditor").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f":params {{head: '{head}', relation: '{relation}', tail: '{tail}'}}")
    expect(run_editor(page)).to_contain_text(f'"{relation}"')


def test_an_outside_server_gets_the_style_and_the_guide_as_files(outside, cli, tmp_path):
    shown = cli("browse", "--no-open", "--files", tmp_path, graph=None)
    assert shown.startswith("http://127.0.0.1:7474/browser/?dbms=bolt")
    assert ORANGE in (tmp_path / "kbgraph.grass").read_text()
    assert "DISCOVERED_FACT" in (tmp_path / "kbgraph.html").read_text()
