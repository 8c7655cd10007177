"""The page as a family uses it: a child, a colour-blind player, a second evening, slips of the finger."""

import re

import pytest

from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.log import load_record
from tests.support.browsing import browser, expect, in_view, pause_before_a_tap, press, tap_cards
from tests.support.evening import BOTTOM, TOP, Table
from tests.support.game_page import buzzer_url, expect_scores, open_filming_page
from tests.support.players import Player, play, store
from tests.support.serving import serving
from tests.support.staging import open_patiently, staging
from tests.test_browser import altered, edit, give
from tests.test_game_page import LISTEN_TO_SPEECH

PHONE = {"width": 390, "height": 720}
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps += 1, true)"


@pytest.fixture(scope="module")
def chromium():
    with browser() as opener:
        yield opener


@pytest.fixture
def open_page(chromium):
    pages = []
    yield lambda *arguments, **options: pages.append(chromium(*arguments, **options)) or pages[-1]
    for page in pages:
        page.context.close()


@pytest.fixture
def stage(tmp_path):
    with staging(tmp_path / "games") as staged:
        yield staged


def tap_slowly(locator):
    pause_before_a_tap(locator.page)
    locator.click()


def test_a_child_who_cannot_read_finishes_the_lesson_by_following_the_hand(open_page, stage):
    page = open_page(stage.url, PHONE)
    page.evaluate(LISTEN_TO_SPEECH)
    press(page, "What is a set?")
    pointed_at, stamp = page.locator(".choice:has(.hand) button, button:has(.hand)"), page.locator(".stamp")
    for step in range(6):
        if step == 1:
            expect(pointed_at).to_have_count(0)
            tap_slowly(page.locator(".choice button").first)
            expect(stamp).to_have_text("✕")
            expect(page.locator("tr.broken mark .feature")).to_have_count(1)
        if step < 2:
            tap_slowly(pointed_at)
        else:
            page.locator(".choice button").first.press("Enter")
            if stamp.text_content() == "✕":
                pointed_at.press("Enter")
        expect(stamp).to_have_text("✓")
        expect(page.locator("tr.holds .feature")).to_have_count(12)
        assert in_view(pointed_at) and in_view(page.locator(".ruling"))
        page.keyboard.press("Enter")  # The keyboard's place has moved on by itself.
    expect(page.locator(".banner.won")).to_be_visible()
    expect(page.locator(".learnt .face")).to_have_count(18)
    assert len([words for words in page.evaluate("spoken") if words]) >= 14
    tap_slowly(pointed_at)
    expect(page.locator(".progress")).to_have_text("Pair 1 of 10")


def test_a_second_evening_is_two_taps_and_the_cameras_permission(open_page, tmp_path):
    last = load_record(store(tmp_path, play([Player("Ada"), Player("Zoë")], 1, penalty="none").events)).ledger
    with serving("--record", tmp_path) as served:
        page = open_filming_page(open_page, served.url, Table(), PHONE)
        page.evaluate(COUNT_TAPS)
        page.get_by_role("button", name="Play again Ada, Zoë").click()
        expect(page.locator("#game-status")).to_contain_text("12 cards read")
        press(page, "Start the game")
        expect(page.locator("#banner h1")).to_have_text("Look for a set!")
        board = served.ask("/page/board")[1]
        assert page.evaluate("taps") == 2
        assert {each["name"]: tuple(each["seat"]) for each in board["players"]} == last.seats
        assert (board["rules"]["penalty"], [each["wins"] for each in board["players"]]) == ("none", [0, 0])
        expect(open_page(served.url).locator("#game-view")).to_be_visible()


@pytest.mark.parametrize(("is_over", "players"), [(True, ()), (False, ("Ada", "Ben"))])
def test_a_page_alone_takes_up_an_old_game_only_if_it_is_unfinished(tmp_path, is_over, players):
    store(tmp_path, play([Player("Ada"), Player("Ben")], 1).events[: None if is_over else 9])
    game = Game.opened(Storage(tmp_path), lambda: 0)
    game.close()
    assert tuple(game.ledger.players) == players


def test_the_players_code_opens_practice_and_nothing_else(open_page, tmp_path):
    store(tmp_path, play([Player("Ada"), Player("Ben")], 1).events)
    with serving("--lan", "--record", tmp_path) as served:
        page, refused = open_page(url := buzzer_url(served), PHONE), []
        page.on("response", lambda response: response.ok or refused.append(response.url))
        page.get_by_role("link", name="Learn and practise").click()
        page.get_by_label("Who is practising?").fill("Gran")
        with page.expect_response("**/page/puzzle?*") as dealt:
            page.get_by_role("button", name="Twelve cards").click()
        puzzle = dealt.value.json()
        for card_id in (card_id for each in puzzle["sets"] for card_id in each["ids"]):
            page.locator(".cards .card").nth(card_id - 1).dispatch_event("click")
        expect(page.locator(".banner.won")).to_contain_text("Your best time!")
        page.reload()
        expect(page.get_by_label("Who is practising?")).to_have_value("Gran")
        expect(page.get_by_text("Best time")).to_be_visible()
        assert not refused and "Ada" not in page.locator("main").text_content()

        code = {"Authorization": f"Bearer {url.split('token=')[1]}"}
        asked = [("/page/puzzle", {"table": puzzle["table"]})]
        asked += [(f"/page/{name}", {}) for name in ("photo", "judge", "correct", "live", "again", "games/delete")]
        asked += [(path, None) for path in ("/history", "/page/games", "/page/last-players", "/page/sample")]
        assert {served.ask(*each, **code)[0] for each in asked} == {403}


def test_colour_marks_are_on_every_card_are_remembered_and_give_no_set_away(open_page, stage):
    page = open_page(stage.url, PHONE)
    press(page, "Try the sample")
    marks = page.locator("#photo-stage use.colour-mark")
    expect(marks).to_have_count(12)
    expect(marks.first).to_be_hidden()
    page.get_by_role("button", name="colour-blind").click()
    page.get_by_label("Colour-blind marks").check()
    page.go_back()
    expect(page.locator("#sheet")).to_be_hidden()
    expect(marks.first).to_be_visible()
    expect(page.locator("#photo-stage polygon.marked")).to_have_count(0)
    page.goto(f"{stage.url}/practice")
    page.get_by_role("button", name="Twelve cards").click()
    cards = page.locator(".cards .card")
    expect(cards.locator("use:visible")).to_have_count(12)
    for name, mark in cards.evaluate_all("all => all.map((c) => [c.ariaLabel, c.querySelector('use').href.baseVal])"):
        assert mark.removeprefix("#mark-") in name


def test_a_tap_on_the_open_tab_after_a_dialog_stays_there(open_page, stage):
    page = open_page(f"{stage.url}/#photo", PHONE)
    page.get_by_role("link", name="Practice").click()
    page.locator("#colours").click()
    press(page, "Close")
    page.get_by_role("link", name="Practice").press("Enter")
    page.wait_for_timeout(500)
    assert page.url.endswith("#practice")
    page.evaluate("history.back()")
    expect(page.locator("#photo-view")).to_be_visible()


def test_slips_on_a_photo_can_be_taken_back(open_page, stage, no_set_photo):
    def with_twins(table):
        table["cards"][1] |= {name: table["cards"][0][name] for name in ("number", "colour", "filling", "shape")}

    page = open_page(stage.url, PHONE)
    altered(page, with_twins)
    give(page, no_set_photo, re.compile("."))
    tap_cards(page, 1, 2, 3)
    expect(page.locator("#verdict")).to_contain_text(re.compile("tap it to correct it", re.IGNORECASE))
    tap_slowly(page.get_by_role("button", name="Card 1:"))
    page.locator("#photo-cards").evaluate("details => { details.open = true; details.scrollIntoView(); }")
    page.get_by_role("button", name="Save").dblclick(delay=60)
    expect(page.locator("#editor")).to_be_hidden()

    edit(page, 12, "Not a card")
    expect(page.locator("#readings button")).to_have_count(11)
    assert in_view(page.locator("#dropped"))
    tap_slowly(page.get_by_role("button", name="Undo"))
    expect(page.locator("#readings button")).to_have_count(12)

    page.route("**/page/correct?*", lambda route: route.abort())
    press(page, "Options", "UltraSets")
    expect(page.locator("#sheet").get_by_role("alert")).to_contain_text("Cannot reach")
    expect(page.get_by_role("button", name="Sets", exact=True)).to_have_attribute("aria-pressed", "true")


def test_setting_up_drops_no_name_and_says_what_is_missing(open_page, stage):
    page = open_patiently(open_page, f"{stage.url}/#game", PHONE)
    stage.show(Table().still(0.5) * 3, rate=3)
    expect(page.locator("#game-status")).to_contain_text("too slowly to tell who took the cards")
    press(page, "3. Rules", "Start the game")
    press(page.get_by_role("dialog", name="Not ready yet"), "Add players")
    name = page.get_by_label("A player's name")
    name.fill("Ada")
    press(page, "Next: rules")
    expect(page.locator("#rules legend")).to_have_text(["House rules", "Other ways to play"])
    press(page, "2. Players")
    name.fill("ada")
    press(page, "Next: rules")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(name).to_have_value("ada")
    name.fill("")
    tap_slowly(page.get_by_role("button", name="Next: rules"))
    expect(page.get_by_role("alert")).to_be_hidden()
    stage.act("set_players", players=list("ABCDEFGH"))
    press(page, "2. Players")
    expect(page.get_by_text("8 players is the most")).to_be_visible()


def test_a_ruling_is_changed_in_one_tap_and_a_win_is_cheered(open_page, tmp_path):
    table = Table()
    with staging(tmp_path, ["Ada", "Ben"]) as stage:
        page = open_patiently(open_page, f"{stage.url}/#game", PHONE)
        stage.act("start")
        stage.show(table.still(1.5) + table.take(table.no_set(), TOP) + table.still(1))
        expect(page.locator("#evidence img")).to_have_count(3)
        bar = page.locator("#toolbar").bounding_box()["y"]

        def is_clear(locator):
            return (box := locator.bounding_box())["y"] > 0 and box["y"] + box["height"] <= bar

        assert all(is_clear(page.locator(part)) for part in ("#game-stage", "#last-call", "#evidence"))
        press(page, "Why?")
        assert is_clear(page.locator(".reasons"))
        press(page, "That didn't count")
        expect_scores([page], 0, 0)
        expect(page.locator("#banner")).to_contain_text("Put the cards back.")

        stage.show(table.put_back() + table.take(table.a_set(), BOTTOM) + table.still(1))
        expect_scores([page], 1, 0)
        press(page, "Replay")
        replay = page.get_by_role("dialog")
        expect(replay.get_by_role("button")).to_have_text(["Close", "Play", "Award to Ben"])
        page.route("**/page/act", lambda route: route.fulfill(status=400, json={"error": "Not now."}), times=1)
        press(replay, "Award to Ben")
        expect(replay.get_by_role("alert")).to_have_text("Not now.")
        tap_slowly(replay.get_by_role("button", name="Award to Ben"))
        expect(page.locator("#banner")).to_contain_text("The host moved this from Ada to Ben.")
        stage.act("rename_player", player="Ada", name="Eve")
        stage.act("end")
        expect(page.locator(".confetti")).to_be_attached()
        expect(page.locator(".tile.winner")).to_contain_text("Ben")
        report = stage.ask("/page/report")[1].decode()
        assert "from Eve to Ben" in report and not re.search(r"\bAda\b", re.sub(r'"data:[^"]*"', "", report))


def test_live_is_steady_and_close_up_when_answers_take_450_ms(open_page, stage):
    """The page's time runs at a third of the speed, so that a busy machine adds little to the delay."""
    page = open_filming_page(open_page, f"{stage.url}/#live", Table(), PHONE)
    page.evaluate("""() => {
        const [now, later, ask] = [performance.now.bind(performance), setTimeout, fetch];
        Object.assign(window, { answers: 0, headlines: new Set() });
        performance.now = () => now() / 3;
        window.setTimeout = (action, delay) => later(action, 3 * delay);
        let settled = null;
        window.fetch = async (path, options) => {
            if (!path.startsWith("/page/live")) return ask(path, options);
            if (!settled) {
                const answer = await (await ask(path, options)).json();
                settled = answer.current && JSON.stringify(answer);
                return Response.json(answer);
            }
            await new Promise((done) => setTimeout(done, 450));
            answers += 1;
            return new Response(settled);
        };
        const banner = document.querySelector("#live-answer");
        const note = () => answers > 3 && headlines.add(banner.textContent);
        new MutationObserver(note).observe(banner, { childList: true });
    }""")
    press(page, "Start the camera")
    page.wait_for_function("() => answers > 7", polling=200, timeout=90_000)
    expect(page.locator("#live-answer h1")).to_have_text("12 cards in view")
    assert page.evaluate("[...headlines]") == []
    cards = page.locator("#live-stage .targets polygon").all()
    assert len(cards) == 12 and all(in_view(card) and card.bounding_box()["width"] > 55 for card in cards)
    cards[-1].click()
    expect(cards[-1]).to_have_attribute("aria-pressed", "true")


def test_a_clock_that_moves_in_steps_is_not_taken_for_sleep(open_page, stage):
    page = open_page(f"{stage.url}/practice")
    asked = page.evaluate("""async () => {
        let [asked, now] = [0, 0];
        performance.now = () => now;
        window.fetch = async () => {
            const ticked = Math.floor((now += 2) / 15.6) * 0.0156;
            if ((asked += 1) > 500) throw new Error("A storm.");
            return Response.json({ clock: { received: ticked, sent: ticked, wall: 0 } });
        };
        await (await import("/static/game/clock.js")).synchronise();
        return asked;
    }""")
    assert asked == 50


@pytest.mark.parametrize(
    ("voices", "chosen"),
    [
        ([("Albert", "en-US", True), ("Daniel", "en-GB", True), ("Samantha", "en-US", True)], ["Daniel", "en-GB"]),
        ([("Hindi", "hi_IN", True), ("India", "en_IN", False), ("Britain", "en_GB", False)], ["Britain", "en-GB"]),
        ([("Daniel", "en-GB", False), ("Mine", "en-AU", True)], ["Mine", "en-AU"]),
    ],
    ids=["Safari", "Android", "chosen"],
)
def test_a_proper_voice_speaks_and_a_phone_on_silent_is_heard(open_page, stage, voices, chosen):
    page = open_page(f"{stage.url}/practice", locale="en-GB")
    said = page.evaluate(
        """async (voices) => {
        let said = null;
        navigator.audioSession = { type: "auto" };
        window.SpeechSynthesisUtterance = class {};
        speechSynthesis.getVoices = () => voices.map(
            ([name, lang, isDefault]) => ({ name, lang, default: isDefault, localService: true }));
        speechSynthesis.speak = ({ voice, lang }) => (said = [voice.name, lang]);
        (await import("/static/dispute/speech.js")).speak("Set!");
        (await import("/static/game/sounds.js")).playTune("set");
        return [...said, navigator.audioSession.type];
    }""",
        voices,
    )
    assert said == [*chosen, "playback"]
