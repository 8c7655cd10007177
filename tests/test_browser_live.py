"""The Live tab and this device's camera, in a real Chromium."""

import pytest

from tests.support.browsing import as_camera_film, browser, expect, hold, press
from tests.support.serving import serving

# Keeps each stream that the page is given, and can make it wait for one.
SPY = """() => {
    const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    Object.assign(window, { streams: [], asked: [] });
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        asked.push(wanted);
        await window.permission;
        streams.push(await real(wanted));
        return streams.at(-1);
    };
}"""
# Makes the page's second last ten, so that answers are shown even when a busy machine is slow to give them.
PATIENT = """() => {
    const [now, later] = [performance.now.bind(performance), setTimeout];
    performance.now = () => now() / 10;
    window.setTimeout = (action, delay) => later(action, delay > 100 ? 10 * delay : delay);
}"""
NEVER_GIVES_UP = """() => {
    const later = setTimeout;
    window.setTimeout = (action, delay) => later(action, delay >= 3000 ? 60_000 : delay);
}"""


@pytest.fixture(scope="module")
def open_live_tab(tmp_path_factory):
    film = as_camera_film(tmp_path_factory.mktemp("camera") / "still.mjpeg", 0.3, lead_in=0, hold=2)
    with serving("--no-record") as served, browser(film) as open_page:
        yield lambda: open_page(f"{served.url}/#live")


@pytest.fixture
def page(open_live_tab):
    page = open_live_tab()
    page.evaluate(SPY)
    yield page
    page.context.close()


def wait_for(page, condition):
    page.wait_for_function(f"() => {condition}", polling=20)


def test_live_reveals_nothing_until_asked_at_each_visit_and_rules(page):
    controls, marked = page.locator("#live-view .lead button"), page.locator("#live-stage polygon.marked")
    places = [control.bounding_box() for control in controls.all()]
    page.evaluate(PATIENT)
    press(page, "Start the camera")
    expect(page.locator("#live-answer h1")).to_have_text("12 cards in view")
    with page.expect_response("**/page/live?*") as answer:
        expect(marked).to_have_count(0)
    assert not {"claim", "reveal"} & set(answer.value.json())
    press(page, "2 cards")
    expect(page.locator("#live-hints li")).to_have_count(2)
    expect(marked).to_have_count(2)
    assert [control.bounding_box() for control in controls.all()] == places

    press(page, "All")
    page.reload()
    page.evaluate(PATIENT)
    expect(page.get_by_role("button", name="Hide")).to_have_attribute("aria-pressed", "true")
    press(page, "All", "Start the camera")
    expect(page.locator("#live-revealed img").first).to_be_visible()
    ids = page.get_by_role("button", name="Set A:").get_attribute("aria-label").split("cards ")[1].split(", ")
    for card_id in ids:  # Outlines follow the film, so they are never still.
        page.get_by_role("button", name=f"Card {card_id}:").dispatch_event("click")
    expect(page.locator("#live-verdict h1")).to_have_text("A set")
    expect(page.locator("#live-verdict .ruling img")).to_have_count(3)
    press(page, "Options", "UltraSets", "Done")
    expect(page.locator("#live-answer h1")).to_have_text("There is an UltraSet")


def test_an_old_answer_is_never_shown(page):
    marks = page.locator("#live-stage .art *, #live-revealed button")
    page.evaluate(NEVER_GIVES_UP)
    press(page, "All", "Start the camera")
    expect(page.locator("#live-answer")).to_contain_text("among these 12 cards")
    with hold(page, "**/page/live?*") as late:
        late.wait()
        expect(page.locator("#live-answer h1")).to_have_text("Waiting for the computer")
        assert marks.count() == 0
        page.wait_for_timeout(1000)
        page.route("**/page/live?*", lambda route: route.abort())
        page.evaluate("""new MutationObserver(() => window.shown = true)
            .observe(document.querySelector('#live-stage .art'), { childList: true })""")
    expect(page.locator("#live-answer")).to_contain_text("Cannot reach the computer")
    assert not page.evaluate("window.shown")

    page.evaluate(PATIENT)
    with page.expect_request("**/page/live?*") as later:
        page.unroute_all()
    assert later.value.url.split("viewer=")[1][:8] != late[0].request.url.split("viewer=")[1][:8]
    expect(page.locator("#live-answer")).to_contain_text("among these 12 cards")
    page.get_by_role("link", name="Photo").click()
    expect(marks).to_have_count(0)
    page.get_by_role("link", name="Live").click()
    expect(page.locator("#live-answer h1")).to_have_text("12 cards in view")


def test_a_quick_switch_to_photo_stops_the_camera(page):
    page.evaluate("() => { window.permission = new Promise((resolve) => window.allow = resolve) }")
    press(page, "Start the camera")
    page.get_by_role("link", name="Photo").click()
    expect(page.locator("#live-view")).to_be_hidden()
    page.evaluate("allow()")
    wait_for(page, "streams[0]?.getTracks()[0].readyState === 'ended'")


def test_a_camera_films_out_of_sight_and_says_when_it_cannot(page):
    page.evaluate("""async () => {
        const { Camera } = await import('/static/camera.js');
        const video = Object.assign(document.createElement('video'), { hidden: true });
        document.body.append(video);
        document.body.style.height = '5000px';
        Object.assign(window, { sizes: new Set(), sent: 0, trouble: '' });
        const send = async (jpeg) => { sizes.add(jpeg.size); sent += 1; };
        await new Camera(video, send, (said) => trouble = said).start();
    }""")
    press(page, "Start the camera")
    page.get_by_role("link", name="Practice").click()
    page.evaluate("scrollTo(0, 4000); sent = 0")
    wait_for(page, "sent > 10")
    page.evaluate("sizes.clear()")
    wait_for(page, "sizes.size > 1")
    assert page.evaluate("streams.length") == 1

    page.evaluate("""() => {
        for (const video of document.querySelectorAll('video')) Object.assign(video, { play: async () => {} }).pause();
        trouble = '';
    }""")
    wait_for(page, "trouble.includes('frozen')")
    page.evaluate("sent = 0; trouble = ''")
    wait_for(page, "trouble")
    assert page.evaluate("sent") == 0

    page.evaluate(
        "document.querySelectorAll('video').forEach((video) => delete video.play); streams[0].getTracks()[0].stop()"
    )
    wait_for(page, "streams.length === 2 && sent > 3")
    assert page.evaluate("asked[1].video.deviceId.exact === streams[1].getTracks()[0].getSettings().deviceId")


def test_sound_and_the_wake_lock_come_back_with_a_tap(page):
    page.evaluate("""async () => {
        window.locks = [];
        navigator.wakeLock.request = async () => {
            locks.push({ released: false, release() { this.released = true; } });
            return locks.at(-1);
        };
        window.device = await import('/static/device.js');
        device.keepAwake(true, 'one');
        device.keepAwake(true, 'another');
        window.sound = device.audioContext();
    }""")
    page.evaluate("locks[0].release(); sound.suspend()")  # As a screen lock does.
    page.locator("#live-answer").click()
    wait_for(page, "locks.length === 2 && sound.state === 'running'")
    assert page.evaluate("device.keepAwake(false, 'one'); locks[1].released") is False
    assert page.evaluate("device.keepAwake(false, 'another'); locks[1].released") is True
