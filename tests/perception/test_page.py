"""The study in a real Chromium, with scripted viewers."""

import csv
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.perception.viewer import SPY, Viewer

# JATOS itself is faked, with the four names of its jatos.js that the page uses.
FAKE_JATOS = """
window.jatos = {
  studyResultId: 7,
  onLoad: (callback) => setTimeout(callback),
  submitResultData: (body) => fetch("resultData", { method: "POST", body }),
  endStudy: () => (window.ended = true),
};
"""


@pytest.fixture(scope="module")
def browser(need):
    flags = ["--disable-gpu", "--mute-audio", "--autoplay-policy=document-user-activation-required"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"), args=flags)


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(), []
    context.on("weberror", lambda error: errors.append(error.error))
    context.add_init_script(SPY)
    yield context.new_page()
    context.close()
    assert errors == []


class Host(SimpleHTTPRequestHandler):
    """A plain web host that also keeps what is posted. It fails once for each of `faults`."""

    def fails(self):
        fault = next((each for each in self.server.faults if each in self.path), None)
        if fault:
            self.server.faults.remove(fault)
            self.send_error(503)
        return fault

    def do_GET(self):
        if not self.fails():
            super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.fails():
            self.server.posted.append(json.loads(body))
            self.send_response(204)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    servers = []

    def serve(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder))
        server.posted, server.faults = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def address(folder):
    return (folder / "site/index.html").as_uri()


def test_scores_recover_the_accuracy_of_viewers_who_open_a_folder(
    noisy, page, perception, tmp_path
):
    folder, key = noisy
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def respond(clip):
        if clip.condition == "heard only":
            return ["None of these" if clip.snr_db == -24 else "papa"]
        return ["fafa" if (clip.snr_db, code) == (-24, "ana") else clip.word]

    page.goto(address(folder))
    for code in ("ana", "bia"):
        page.get_by_role("textbox").fill(f" {code.title()} ")
        page.keyboard.press("Enter")
        page.wait_for_url("**viewer=*")
        viewer = Viewer(page, key, respond).go_on()
        viewer.save(tmp_path)
        assert (page.title(), viewer.screens[0]) == ("<b>Ours</b>", "<img src=x> has 8 trials")
        assert sum(text.startswith("You have finished block") for text in viewer.screens) == 3
        kinds = [(key.clips[clip].condition, key.clips[clip].snr_db) for clip in viewer.answered]
        assert kinds[::2] == kinds[1::2]
        viewer.click("Start for someone else")
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)

    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == ["answers-ana.json", "answers-bia.json"]
    status, _, problems = perception("score", folder, *files, "--out", tmp_path)
    assert (status, problems) == (0, "")
    rows = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    assert {
        (row["condition"], row["snr_db"]): float(row["value"])
        for row in rows
        if row["measure"] == "accuracy"
    } == {
        ("heard only", "-12"): 0.5,
        ("heard only", "-24"): 0,
        ("drawn face", "-12"): 1,
        ("drawn face", "-24"): 0.75,
    }


def test_a_wrong_count_of_beeps_repeats_the_sound_check(noisy, page):
    page.goto(address(noisy[0]) + "?viewer=a")
    viewer = Viewer(page, noisy[1]).go_on("How many")
    viewer.act()
    viewer.look()
    viewer.click("0")
    viewer.screens.clear()
    viewer.go_on("Each trial")
    starts = [text.split()[0] for text in viewer.screens]
    assert starts == ["That", "Is", "Keep", "How", "How", "Each"]


def test_a_reload_loses_nothing_and_keeps_the_order(silent, page, host):
    folder, key = silent
    server = host(folder / "site")
    page.goto(server.url + "?viewer=a")
    viewer = Viewer(page, key, lambda clip: [clip.word, "5"])
    for screen, after in (("How sure", 1), ("You have finished", 2), ("Which word", 3)):
        viewer.go_on(screen, after)
        page.reload()
    viewer.go_on()
    assert "Welcome back. You have answered 3 of 6 trials, and they are kept." in viewer.screens
    (record,) = server.posted
    assert [each["clip"] for each in record["trials"]] == viewer.answered
    assert [each["plays"] for each in record["trials"]] == [1, 1, 1, 2, 1, 1]
    assert all(each["confidence"] == 5 for each in record["trials"])

    def order(code):
        return page.evaluate("(code) => drawBlocks(code).flat()", code)

    assert order("a") == viewer.answered
    orders = [[key.clips[clip].condition for clip in order(code)] for code in "abcdefgh"]
    assert all(each[:2] == ["unchanged"] * 2 for each in orders)
    assert any(each[2] != each[3] for each in orders)


def test_faults_of_the_host_and_a_slow_viewer_lose_nothing(silent, page, host, tmp_path):
    folder, key = silent
    server = host(folder / "site")
    server.faults += [next(iter(key.clips)), "answers"]
    page.clock.install()
    page.goto(server.url + "?viewer=a")
    viewer = Viewer(page, key).go_on("The clip did not play")
    viewer.click("Try again")
    viewer.go_on("Which word")
    page.clock.fast_forward(30_000)
    assert viewer.look() == "Please answer more quickly."
    viewer.act()
    viewer.go_on()
    saved = json.loads(viewer.save(tmp_path).read_text())
    assert server.posted == []
    viewer.click("Try again")
    expect(page.get_by_text("have been sent")).to_be_visible()
    assert server.posted == [saved]
    assert sorted(each["clip"] for each in saved["trials"]) == sorted(key.clips)
    (missed,) = (each for each in saved["trials"] if each["answer"] is None)
    assert "confidence" not in missed


def test_a_clip_that_is_paused_plays_again_and_a_second_tab_stops_the_first(silent, page):
    url = address(silent[0]) + "?viewer=a"
    page.goto(url)
    page.evaluate("window.speed = 0.25")
    viewer = Viewer(page, silent[1]).go_on("The test begins")
    viewer.act()
    page.wait_for_function("video.currentTime > 0")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert viewer.look().startswith("The clip did not play")
    page.context.new_page().goto(url)
    expect(page.get_by_text("open in another tab")).to_be_visible()


def test_jatos_gets_the_answers_at_each_break_and_at_the_end(silent, page, host, tmp_path):
    folder, key = silent
    with ZipFile(folder / "jatos.jzip") as archive:
        archive.extractall(tmp_path)
    study = json.loads(next(tmp_path.glob("*.jas")).read_text())["data"]
    (component,) = study["componentList"]
    assert component["reloadable"]
    (tmp_path / study["dirName"] / "jatos.js").write_text(FAKE_JATOS)
    server = host(tmp_path / study["dirName"])
    page.goto(server.url + component["htmlFilePath"])
    Viewer(page, key).go_on()
    assert [len(record["trials"]) for record in server.posted] == [2, 4, 6]
    assert server.posted[-1]["viewer"] == "jatos-7"
    assert page.evaluate("ended")
