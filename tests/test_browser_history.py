"""The history, the suggested handicap and the report, on a phone."""

import pytest

from setvision.game.cards import Shape, card_json, full_deck
from setvision.record.report import report_html
from setvision.referee.party import first_setup
from setvision.table.events import Take
from tests.support.browsing import browser, expect
from tests.support.history import move_rename_and_delete
from tests.support.players import Player, kind_of, play, store
from tests.support.serving import serving

SLOW = "<i>Zoë</i> " + "W" * 25
PLAYERS = [Player("Ada"), Player(SLOW, 1.5, overlooks=lambda cards: kind_of(cards) == 3, slips=0.1)]
FITS = "document.documentElement.scrollWidth <= innerWidth"
# Each symbol's outline, and its ink and filling as the browser paints them.
PAINT = """element => [...element.querySelectorAll("path")].map(path => {
  const { stroke, fill } = getComputedStyle(path);
  return [path.getAttribute("d"), stroke, fill];
})"""


@pytest.fixture(scope="module")
def open_page():
    with browser() as opener:
        yield opener


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """A server, and the folder that it keeps its games in."""
    folder = tmp_path_factory.mktemp("games")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SETVISION_DATA", str(tmp_path_factory.mktemp("data")))
        with serving("--record", folder) as served:
            yield served, folder


def test_the_history_grows_with_the_games_and_a_handicap_follows(open_page, table):
    served, folder = table
    page = open_page(served.url)
    history = page.frame_locator("#history-view iframe")

    def open_history():
        page.get_by_role("link", name="Photo").click()
        page.get_by_role("link", name="History").click()

    def handicap():
        return served.ask("/page/handicap", {"players": ["ada", SLOW]})[1]["handicap"]

    open_history()
    expect(history.get_by_text("Play a game")).to_be_visible()
    store(folder, play(PLAYERS, 0).events)
    open_history()
    slow = history.locator(".player", has_text=SLOW)
    expect(slow.locator(".chart circle")).to_have_count(1)
    expect(slow).to_contain_text("Fastest set")
    assert (history.locator(".advice").count(), handicap()) == (0, {})

    for number in range(1, 20):
        record = store(folder, play(PLAYERS, number).events, number)
    (record / "events.jsonl").write_text("damaged")
    open_history()
    expect(slow.locator(".chart circle")).to_have_count(19)
    expect(slow.locator(".advice")).to_contain_text("three features differ")
    expect(history.locator(".advice")).to_have_count(1)
    expect(history.get_by_role("alert")).to_contain_text(record.name)
    slow.get_by_text("Kinds found").click()
    expect(slow.get_by_text("All four")).to_be_visible()
    assert slow.evaluate(f"() => {FITS}")
    assert list(handicap()) == ["ada"]


def test_games_are_moved_renamed_and_deleted_while_one_is_open(open_page, data_folder, tmp_path):
    with serving("--players", "Ada,Ben") as served:
        assert served.ask("/page/act", {"action": "adjust", "player": "Ada", "points": 1})[0] == 200
        page = open_page(served.url, {"width": 320, "height": 568})
        move_rename_and_delete(page, tmp_path)
        assert page.evaluate(FITS)
        assert served.ask("/page/board")[1]["lineup"] == []
    assert not [path for path in data_folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("players", [None, "Ada", [5], ["Ada", "ADA"]])
def test_a_handicap_for_no_proper_players_is_refused(table, players):
    status, answer = table[0].ask("/page/handicap", {"players": players})
    assert (status, list(answer)) == (400, ["error"])


@pytest.mark.parametrize(("scheme", "rules"), [("light", {}), ("dark", {"variant": "ultraset"})])
def test_the_report_fits_a_small_phone(open_page, tmp_path, scheme, rules):
    path = tmp_path / "report.html"
    path.write_text(report_html(play(PLAYERS, 1, **rules).events, "", None), "utf-8")
    page = open_page(path.as_uri(), {"width": 320, "height": 568}, color_scheme=scheme)
    ruling = page.locator("details.set").first
    expect(ruling.get_by_role("rowheader", name="filling")).to_be_hidden()
    ruling.locator("summary").click()
    expect(ruling.get_by_role("rowheader", name="filling")).to_be_visible()
    assert page.evaluate(FITS)
    background = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")
    assert (max(background) < 60) == (scheme == "dark")


@pytest.mark.parametrize("red", ["red", "orange"])
def test_the_report_and_the_page_draw_every_card_alike(open_page, table, tmp_path, red):
    cards = [*full_deck(), *(card for card in full_deck(Shape.RECTANGLE) if card.shape is Shape.RECTANGLE)]
    takes = (
        Take(
            time=call, call=call, player=None, verdict="unsure", cards=tuple(cards[3 * call - 3 : 3 * call]), broken=()
        )
        for call in range(1, len(cards) // 3 + 1)
    )
    path = tmp_path / "report.html"
    path.write_text(report_html([first_setup(rules={"colour_name": red}), *takes], "", None), "utf-8")
    in_report = open_page(path.as_uri()).evaluate(
        f"""[...document.querySelectorAll("summary .face")].map(face =>
          [face.getAttribute("aria-label"), ({PAINT})(document.querySelector(face.firstChild.getAttribute("href")))])"""
    )
    on_page = open_page(table[0].url).evaluate(
        f"""async ([cards, red]) => {{
          const {{ face }} = await import("/static/cards.js");
          const faces = cards.map(card => document.body.appendChild(face(card, {{ red }})));
          return faces.map(each => [each.getAttribute("aria-label"), ({PAINT})(each)]);
        }}""",
        [list(map(card_json, cards)), red],
    )
    assert [len(symbols) for _, symbols in in_report] == [card.number for card in cards]
    assert in_report == on_page
