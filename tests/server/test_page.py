"""The page, in a real Chromium."""

import io
import re
import signal
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from talkhead import Face
from tests.server.conftest import serving

# Notes each piece of sound that the page schedules: its start and end, and its peak.
SPY = """
window.pieces = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset) {
  const peak = Math.max(...this.buffer.getChannelData(0));
  pieces.push([when, when + this.buffer.duration - offset, peak]);
  start.call(this, when, offset);
};
window.AudioContext = class extends AudioContext {
  constructor(options) { super(options); console.log("audio context"); }
};
"""
LONG = "and go on talking for a good long while, " * 4
SMALL = ("--size", "240x300", "--no-idle")


@pytest.fixture(scope="module")
def browser(need):
    need("espeak-ng")
    flags = ["--disable-gpu", "--disable-quic", "--mute-audio"]
    flags.append("--autoplay-policy=document-user-activation-required")
    chromium = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def resident():
    """A browser plays sound by the real clock, so its server keeps that too."""
    with serving(*SMALL) as client:
        yield client


@pytest.fixture
def server(resident):
    yield resident
    resident.post("/interrupt")


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(viewport={"width": 800, "height": 480}), []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    context.add_init_script(SPY)
    expect.set_options(timeout=20_000)
    yield context.new_page()
    context.close()
    assert errors == []


def visit(page, url):
    page.goto(url)
    expect(page.locator("#state")).to_have_text("Ready")
    expect(page.locator("#face")).to_have_attribute("style", re.compile("width"))
    return page


def screen(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA"))


def hears(server, page):
    """Whether speech that starts now is played. It must arrive after the page has asked."""
    page.evaluate("pieces.length = 0")
    server.post("/say", {"text": LONG, "interrupt": True})
    server.wait_for(lambda: page.evaluate("pieces.some((piece) => piece[2] > 0.1)"))
    return True


def test_it_speaks_shows_captions_and_plays_the_sound(server, page):
    visit(page, server.url)
    page.fill("#text", f"Dr. Lee, press # or <1> {LONG}")
    page.press("#text", "Enter")
    expect(page.locator("#caption")).to_contain_text("Dr. Lee, press # or <1> and go on")
    expect(page.locator("#caption mark")).not_to_be_empty()
    server.wait_for(lambda: len({page.evaluate("face.toDataURL()") for _ in range(5)}) > 1)
    server.wait_for(lambda: page.evaluate("pieces.length") > 20)
    page.click("#stop")
    expect(page.locator("#state")).to_have_text("Ready")
    expect(page.locator("#caption")).to_be_hidden()
    pieces = page.evaluate("pieces")
    assert max(peak for *_, peak in pieces) > 0.1
    gaps = [after[0] - before[1] for before, after in pairwise(pieces)]
    assert min(gaps) == pytest.approx(0, abs=1e-9)


def test_the_slider_speaks_again_and_choices_outlast_a_reload(server, page):
    visit(page, server.url)
    expect(page.locator("#voice :checked")).to_have_text("English (America)")
    page.select_option("#voice", label="Portuguese (Brazil)")
    page.uncheck("#hear")
    with page.expect_response("**/say") as reply:
        page.fill("#clear", "2")
    assert reply.value.ok
    assert reply.value.request.post_data_json.items() >= {("clear", 2), ("voice", "espeak:pt-br")}
    page.reload()
    expect(page.locator("#voice")).to_have_value("espeak:pt-br")
    expect(page.locator("#clear")).to_have_value("2")
    expect(page.locator("#hear")).not_to_be_checked()


def test_blank_text_stops_nothing(server, page):
    visit(page, server.url)
    server.post("/say", {"text": LONG * 9})
    page.fill("#text", "   ")
    page.click("#say")
    expect(page.locator("#message")).to_contain_text("no words")
    assert server.status()["speaking"]


def test_a_warning_is_shown_in_the_page_s_own_terms(server, page):
    visit(page, server.url)
    page.fill("#text", "Hello 你好 there")
    page.click("#say")
    expect(page.locator("#message.warning")).to_contain_text("choose the voice “Chinese”")
    expect(page.locator("#message")).not_to_contain_text("--")


def test_the_controls_suit_a_phone(server, page):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, server.url)
    expect(page.locator("#voice option").nth(99)).to_be_attached()
    assert not [name for name in page.locator("#voice option").all_inner_texts() if ":" in name]
    assert page.locator("#clear").bounding_box()["height"] >= 44


def test_an_outage_leaves_no_error_and_keeps_the_focus(page):
    with serving(*SMALL) as server:
        visit(page, server.url)
    page.click("#say")
    expect(page.locator("#message")).to_contain_text("does not answer")
    page.focus("#states >> text=thinking")
    with serving(*SMALL, "--port", str(server.port)):
        expect(page.locator("#state")).to_have_text("Ready")
        expect(page.locator("#message")).to_be_hidden()
        expect(page.locator("#states >> text=thinking")).to_be_focused()


def test_seven_windows_follow_one_another(server, page):
    visit(page, server.url)
    for _ in range(6):
        last = visit(page.context.new_page(), server.url)
    for group, name in ("expressions", "happy"), ("states", "listening"), ("states", "idle"):
        last.click(f"#{group} >> text={name}")
        expect(page.locator(f"#{group} [aria-pressed=true]")).to_have_text(name)
    with last.expect_response("**/laugh") as reply:
        last.click("#gestures >> text=laugh")
    assert reply.value.ok
    last.fill("#text", LONG)
    last.click("#say")
    expect(page.locator("#state")).to_have_text("Speaking")


def test_a_kiosk_says_what_is_wrong_with_its_token(page):
    with serving(*SMALL, "--token", "se+same=") as server:
        for query, message in ("", "&token=TOKEN"), ("&token=open", "token is wrong"):
            page.goto(f"{server.url}?kiosk{query}")
            expect(page.locator("#problem")).to_contain_text(message)
            expect(page.locator("#problem")).to_be_in_viewport()
        for token in "se+same=", "se%2Bsame%3D":
            visit(page, f"{server.url}?kiosk&token={token}")
        expect(page.locator("#controls")).to_be_hidden()


def test_a_kiosk_asks_for_a_touch_while_sound_is_blocked(server, page):
    # Whatever Playwright runs in a page counts as a touch, so this only listens.
    with page.expect_console_message(lambda line: line.text == "audio context"):
        page.goto(f"{server.url}?kiosk")
    expect(page.locator("#unmute")).to_be_visible()
    page.click("#stage")
    expect(page.locator("#unmute")).to_be_hidden()
    assert hears(server, page)


def test_a_kiosk_outlives_a_pause_and_a_restart(page):
    with serving(*SMALL, "--background", "red") as server:
        visit(page, f"{server.url}?kiosk").click("#stage")
        server.process.send_signal(signal.SIGSTOP)
        try:
            expect(page.locator("#problem")).to_contain_text("does not answer")
        finally:
            server.process.send_signal(signal.SIGCONT)
        expect(page.locator("#problem")).to_be_hidden()
    expect(page.locator("#problem")).to_be_visible()
    options = ("--size", "480x240", "--background", "transparent", "--port", str(server.port))
    with serving(*options) as server:
        expect(page.locator("#stage")).to_have_css("background-color", re.compile("rgba"))
        alpha = screen(page)[..., 3]
        assert (alpha[0, 0], alpha[240, 400]) == (0, 255)
        assert hears(server, page)


def test_a_page_of_one_s_own_gets_its_sound_back(page):
    with serving(*SMALL) as server:
        page.goto(f"{server.url}status")
        page.evaluate("""import("/sound.js").then(({ Sound }) =>
            new Sound().connect(new URL("/sound", location.href)))""")
        assert hears(server, page)
    with serving(*SMALL, "--port", str(server.port)) as server:
        assert hears(server, page)


@pytest.mark.parametrize(
    ("query", "zoom"), [("", "none"), ("?kiosk", "none"), ("?kiosk", "mouth")], ids=str
)
def test_the_picture_is_drawn_for_the_window_and_the_caption_fits(page, query, zoom):
    text = "See https://example.org/" + "timetables" * 9 + " incomprehensibilities" * 3
    options = ("--no-idle", "--fps", "5", "--background", "#00ff00", "--captions", "--zoom", zoom)
    with serving(*options) as server:
        visit(page, server.url + query)
        server.post("/say", {"text": f"{text}. " * 40})
        for width, height in (1080, 1920), (1920, 1080), (667, 375), (390, 844):
            page.set_viewport_size({"width": width, "height": height})
            fits = "face.width == stage.clientWidth && face.height == stage.clientHeight"
            server.wait_for(lambda fits=fits: page.evaluate(f"{fits} && !caption.hidden"))
            stage, face, caption = page.evaluate("""[stage, face, caption].map((element) => {
                const { left, top, right, bottom } = element.getBoundingClientRect();
                return [left, top, right, bottom].map(Math.round); })""")
            assert np.abs(np.subtract(stage, face)).max() <= 1
            assert stage[0] <= caption[0] < caption[2] <= stage[2] and caption[3] <= stage[3]
            is_figure = np.abs(screen(page)[..., :3].astype(int) - (0, 255, 0)).max(2) > 40
            assert is_figure[stage[3] - 2, (stage[0] + stage[2]) // 2], "no band below it"
            if zoom == "none":
                size = page.evaluate("[face.width, face.height]")
                assert stage[1] + Face.load(size=size, lazy=True).mouth_reach.bottom <= caption[1]


def test_further_windows_share_the_picture_that_is_nearest_in_shape(server, page):
    shapes = []
    for width, height in (200, 100), (100, 200), (150, 150), (120, 230):
        window = page.context.new_page()
        window.set_viewport_size({"width": width, "height": height})
        shapes.append(visit(window, f"{server.url}?kiosk").evaluate("[face.width, face.height]"))
    assert shapes == [[200, 100], [100, 200], [150, 150], [100, 200]]
