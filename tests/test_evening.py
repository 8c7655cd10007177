"""An evening on phones, in a real Chromium."""

import time

from tests.support.browsing import CAMERA_RATE, browser, expect, in_view, press
from tests.support.evening import BOTTOM, RATE, TOP, Table, jpeg
from tests.support.game_page import (
    buzzer_url,
    expect_scores,
    game_url,
    open_filming_page,
    play,
    start_filming,
    start_game,
)
from tests.support.serving import serving, wait_until

# Up to 200 ms each way, at random, on a phone whose clock is wrong. `buzzDelay` is the buzz's own.
UNEVEN_LINK = """([seed, wrongByMs, buzzDelay]) => {
    const [fetchAtOnce, now] = [window.fetch, Date.now];
    const wait = (ms) => new Promise((done) => setTimeout(done, ms));
    const delay = () => (200 * (seed = (seed * 48271) % 2147483647)) / 2147483647;
    Date.now = () => now() + wrongByMs;
    window.trips = 0;
    window.fetch = async (path, options) => {
        await wait(path === "/page/buzz" ? buzzDelay : delay());
        const response = await fetchAtOnce(path, options);
        await wait(delay());
        trips += 1;
        return response;
    };
}"""
# A touch carries the time at which it landed, however late the page gets to it.
PRESS_AT = """(when) => {
    const timeStamp = when - performance.timeOrigin;
    const touch = Object.defineProperty(new PointerEvent("pointerdown"), "timeStamp", { value: timeStamp });
    setTimeout(() => document.getElementById("buzz").dispatchEvent(touch), timeStamp - performance.now());
}"""


def open_buzzer(open_page, served, name, link):
    page = open_page("about:blank")
    page.add_init_script(f"({UNEVEN_LINK})({link})")
    page.goto(buzzer_url(served))
    press(page, name)
    expect(page.locator("#whose")).to_have_text(name)
    return page


def set_up(host):
    start_filming(host)
    press(host, "Next: players")
    for name, height in (("<b>Ada", 0.03), ("Bén 李", 0.97)):
        host.get_by_label("A player's name").fill(name)
        press(host, "Add")
        expect(host.locator("#game-status")).to_contain_text(f"where {name} sits")
        box = host.locator("#game-stage").bounding_box()
        host.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * height)
    start_game(host)


def test_setting_up_and_playing_with_buzzers_on_an_uneven_link():
    """Ada sits at the top of the picture, and Bén at the bottom."""
    table = Table()
    with serving("--lan") as served, browser() as open_page:
        host = open_filming_page(open_page, game_url(served), table)
        set_up(host)
        ada = open_buzzer(open_page, served, "<b>Ada", [7654321, 4000, 200])
        ben = open_buzzer(open_page, served, "Bén 李", [1234567, -90000, 0])
        screens = host, ada, ben

        play(host, table.take(table.no_set(), BOTTOM))
        expect_scores(screens, 0, -1)
        expect(host.locator("#put-back polygon")).to_have_count(3)
        for page in (host, ben):
            expect(page.locator("#evidence img")).to_have_count(3)
        expect(host.locator("#evidence.disputed")).to_be_visible()
        assert all(in_view(host.locator(part)) for part in ("#banner", "#scores", "#evidence", "#game-stage"))
        play(host, table.put_back())
        expect(host.locator("#put-back polygon")).to_have_count(0)

        # Ada presses 30 ms sooner, and her buzz arrives 170 ms later. She gets the take, though Bén's arm makes it.
        host.evaluate("location.hash = '#photo'")
        for page in (ada, ben):
            wait_until(lambda page=page: page.evaluate("trips") > 50)
            expect(page.locator("#buzz")).to_have_class("ready")
        when = 1000 * time.time() + 500
        ada.evaluate(PRESS_AT, when)
        ben.evaluate(PRESS_AT, when + 30)
        expect(ben.locator("#scores .holder")).to_be_visible()
        assert ben.locator("#scores .holder bdi").inner_text() == "<b>Ada"
        play(host, table.take(table.a_set(), BOTTOM))
        expect_scores(screens, 1, -1)

        for page in (host, ada):
            page.reload()
        expect_scores(screens, 1, -1)
        expect(host.locator("body.filming")).to_be_attached()
        expect(ada.locator("#buzz")).to_have_class("ready")


def test_a_killed_server_is_resumed_and_a_second_game_follows(data_folder):
    """Ada sits at the bottom of the picture, and Ben at the top."""
    table = Table()
    with browser() as open_page:
        with serving("--lan", "--players", "Ada,Ben") as served:
            host, ben = screens = open_filming_page(open_page, game_url(served), table), open_page(buzzer_url(served))
            press(ben, "Ben")
            start_filming(host)
            start_game(host)
            play(host, table.take(table.a_set(), TOP) + table.deal())
            expect_scores(screens, 0, 1)
            served.process.kill()

        for page in screens:
            expect(page.locator("#banner h1")).to_have_text("Cannot reach the computer.")
        with serving("--lan", "--port", served.port, "--resume"):
            expect(ben.locator("#buzz")).to_have_class("ready")
            ben.locator("#buzz").click()
            expect(ben.locator("#outcome")).to_have_text("Take your cards")
            play(host, table.take(table.a_set(), BOTTOM))
            expect_scores(screens, 0, 2)
            press(host, "More", "End the game")
            expect(ben.locator("#banner")).to_contain_text("Ben wins with 2 points")
            press(ben, "Report")
            expect(ben.frame_locator("#sheet iframe").get_by_text("wins with 2 points").first).to_be_visible()
            press(ben, "Close")

            # The old cards are still there, and gathering them is nobody's take.
            press(host, "Next game")
            expect(ben.locator("#banner h1")).to_have_text("A new game.")
            play(host, table.still(0.5) + table.take(table.no_set(), TOP) + table.still(0.5) + table.new_deal())
            expect(ben.locator("#buzz")).to_have_class("ready")
            play(host, table.take(table.a_set(), BOTTOM))
            expect_scores(screens, 1, 0)
            expect(host.locator("#calls li")).to_have_count(1)
            expect(host.locator("#scores small")).to_have_text(["", "won 1"])
            press(host, "More")
            host.get_by_role("button", name="Game 1").click()
            expect(host.frame_locator("#sheet iframe").get_by_text("wins with 2 points").first).to_be_visible()
    assert len(list(data_folder.glob("games/*/events.jsonl"))) == 2


def test_the_browsers_own_camera_films_while_the_picture_is_scrolled_away(tmp_path):
    """The film loops in real time: a take, and the cards back. So the first ruling on it is the one to check."""
    table = Table()
    frames = table.still(1.5) + table.take(table.no_set(), TOP) + table.still(1.5) + table.put_back()
    film = tmp_path / "camera.mjpeg"
    film.write_bytes(b"".join(jpeg(frame) * (CAMERA_RATE // RATE) for frame in frames))
    with serving("--players", "Ada,Ben") as served, browser(film) as open_page:
        host = open_page(game_url(served), {"width": 390, "height": 400})
        start_filming(host)
        press(host, "3. Rules", "Start the game")
        expect(host.locator("#game-stage")).to_be_visible()
        host.evaluate("document.body.style.paddingBottom = '2000px'; scrollTo(0, 1500)")
        assert not in_view(host.locator("#game-stage"))
        expect(host.locator("#calls li").last).to_contain_text("Not a set, Ben")
