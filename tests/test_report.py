"""A game's report: what it says, and what it keeps secret."""

import base64
from dataclasses import replace
from pathlib import Path

import pytest

from setvision.game.notation import spoken_name
from setvision.play import actions
from setvision.record import report_pictures, symbols
from setvision.record.log import load_record, picture_path, table_picture_path
from setvision.record.replay_files import card_picture_path
from setvision.record.report import report_html
from setvision.referee.rules import HouseRules
from setvision.table import events as ev
from setvision.table.events import Outcome
from tests.conftest import cards_of
from tests.support.pages import classed, faces, parsed, part, text, tiles
from tests.support.players import Player, play, store
from tests.support.seen import doubted, laid_out
from tests.support.simulator import SimulatedGame, Table

VERSION_1 = Path(__file__).parent / "fixtures" / "record-v1"
SET, OTHER_SET, NEAR_MISS = cards_of("0000 0001 0002"), cards_of("1100 1111 1122"), cards_of("2000 2010 2101")
LAYOUT = [*SET, *OTHER_SET, *NEAR_MISS, *cards_of("0210 1201 2222")]
BROKEN_UP = [cards_of("0000 1111 2222"), cards_of("0001 2101 1201")]  # When SET is taken.
NEXT_DEAL = cards_of("0120 1021 2212")


def report(table, record=None, **options):
    table.events += table.referee.drain()
    return parsed(report_html(table.events, "2026-03-01T19:30:00+01:00", record, **options))


def named(cards, red="red"):
    return {spoken_name(card, red) for card in cards}


def shown_in(page, section):
    return [set(faces(each)) for each in part(page, section).findall("section")]


def player(page, name):
    return next(each for each in part(page, "players") if text(each[0]) == name)


def rows(element):
    return [text(row) for row in element.iter("tr")][1:]


def jpeg(mark):
    return b"\xff\xd8" + mark.encode() + b"\xff\xd9"


def embedded(element):
    sources = (each.get("src") or each.get("href") for each in element.iter() if each.tag in ("img", "image"))
    return [base64.b64decode(source.removeprefix("data:image/jpeg;base64,")) for source in sources]


def test_missed_sets_stay_secret_while_they_lie_there():
    table = Table(LAYOUT)
    table.wait(15)
    assert not faces(report(table))
    table.take(SET, "Ada")
    assert shown_in(report(table), "missed") == list(map(named, BROKEN_UP))
    assert rows(player(report(table), "Ada")) == ["One 1 of 1", "Two 0 of 1", "All four 0 of 1"]
    table.wait(5)
    actions.end(table.game)
    missed = shown_in(report(table), "missed")
    assert named(OTHER_SET) in missed[:3]
    assert missed[3:] == [named(BROKEN_UP[0])]
    assert rows(player(report(table), "Ada")) == ["One 1 of 1", "Two 0 of 2", "Three 0 of 2", "All four 0 of 1"]


def test_a_wrong_take_in_hand_gives_no_set_away():
    table = Table(LAYOUT)
    table.wait(15)
    table.take(NEAR_MISS, "Ben")
    assert shown_in(report(table), "missed") == []


@pytest.mark.parametrize("pause", ["by the host", "camera covered", "camera lost and game resumed"])
def test_pauses_count_neither_towards_a_find_nor_towards_a_miss(pause):
    table = Table(LAYOUT)
    table.wait(2)
    if pause == "by the host":
        actions.pause(table.game)
    table.blind = True
    table.wait(60)
    table.blind = False
    actions.resume(table.game)
    if "resumed" in pause:
        table.restart()
    table.wait(3)
    table.take(SET, "Ada")
    page = report(table)
    assert 5 <= float(tiles(player(page, "Ada"))["Usual time"].removesuffix(" s")) <= 7
    assert shown_in(page, "missed") == []


def test_each_players_figures_follow_the_calls_as_they_now_stand():
    table = Table(LAYOUT)
    table.take(NEAR_MISS, "Ben")
    table.put(*NEAR_MISS)
    table.wait(2)
    table.take(SET, "Cleo")
    actions.assign(table.game, 2, "Ada")
    table.put(*NEXT_DEAL)
    table.wait(8.2)
    table.take(OTHER_SET, "Ada")
    actions.wrong_call(table.game, "Cleo")
    actions.overrule(table.game, 4, Outcome.VOID)
    actions.adjust(table.game, "Cleo", 3)
    actions.rename_player(table.game, "Ada", "Ava")
    page = report(table)
    assert rows(part(page, "scores")) == ["Cleo 3", "Ava 2", "Ben -1"]
    assert tiles(player(page, "Ava")) == {"Sets": "2", "Wrong calls": "0", "Usual time": "5.7 s", "Fastest": "3.4 s"}
    assert "Tripped by colour (1), filling (1) and shape (1)." in text(player(page, "Ben"))
    assert list(tiles(player(page, "Cleo")).values())[:2] == ["0", "0"]
    assert "The host gave 3 points." in text(player(page, "Cleo"))


def test_the_chart_steps_with_each_point():
    game = play([Player("Ada"), Player("Ben", 2, slips=0.3)], 1)
    chart = classed(parsed(report_html(game.events, "", None)), "chart")[0]
    levels = {int(text(level)): float(level.get("y")[:-1]) for level in classed(chart, "level")}
    a_point = (levels[0] - levels[max(levels)]) / max(levels)
    for line, name in zip(chart.iter("polyline"), ["Ben", "Ada"], strict=True):
        points = [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]
        takes = [event for event in game.events if isinstance(event, ev.Take) and event.player == name]
        assert [x for x, _ in points[1:-1:2]] == [round(100 * take.time / game.events[-1].time, 2) for take in takes]
        assert round((levels[0] - points[-1][1]) / a_point) == game.scores[name]


def test_the_set_behind_a_wrong_claim_shows_on_its_picture_once_the_table_has_moved_on(tmp_path):
    table = Table(LAYOUT)
    actions.claim_no_set(table.game)
    actions.claim_no_set(table.game)
    assert shown_in(report(table), "claims") == [set()]
    assert "still on the table" in text(part(report(table), "claims"))

    cards = tuple(laid_out(LAYOUT))
    table.events = [replace(e, cards=cards, size=(640, 480)) if e.name == "table" else e for e in table.events]
    table_picture_path(tmp_path, 1).write_bytes(jpeg("first table"))
    table.take(OTHER_SET, "Ada")
    claims = part(report(table, tmp_path), "claims")
    [answer] = [cards for cards in (BROKEN_UP[0], OTHER_SET) if named(cards) == set(faces(claims))]
    assert embedded(claims) == [jpeg("first table")]
    outlines = [list(map(int, each[1:].split())) for each in classed(claims, "mark")[0].get("d").split("Z")[:-1]]
    assert outlines == [[n for corner in seen.corners for n in corner] for seen in cards if seen.card in answer]


def test_a_ruling_shows_its_cards_by_feature_and_who_touched_first(tmp_path):
    table = Table(LAYOUT)
    actions.point_at(table.game, [1, 2, 10], "Ben")
    table.wait(1)
    touches = (ev.Touch("Ada", 1), ev.Touch("Ben", 1.3))
    table.events = [replace(event, touches=touches) if event.name == "take" else event for event in table.events]
    card_picture_path(tmp_path, 1, 0).write_bytes(jpeg("card"))
    card_picture_path(tmp_path, 1, 1).write_bytes(jpeg("cut short")[:-2])
    picture_path(tmp_path, 1).write_bytes(jpeg("table"))
    [ruling] = part(report(table, tmp_path), "rulings")
    assert rows(ruling)[:2] == ["number 1 1 1 ✓", "colour red red purple ✗"]
    assert [text(row[0]) for row in classed(ruling, "broken")] == ["colour", "filling", "shape"]
    assert "Ada touched first, by 0.3 seconds." in text(ruling)
    assert embedded(ruling) == [jpeg("card"), jpeg("table")]


def test_an_unsure_take_claims_nothing_about_its_features():
    table = Table(LAYOUT)
    table.lying[SET[0]] = doubted(table.lying[SET[0]], "filling", 1)
    table.wait(1)
    table.take(SET, "Ada")
    [ruling] = part(report(table), "rulings")
    assert "I cannot tell" in text(ruling)
    assert (rows(ruling), len(ruling.findall(".//small"))) == ([], 1)


def test_pictures_are_limited_and_a_disputed_take_keeps_its_own(tmp_path, monkeypatch):
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    table.take(NEAR_MISS, "Ben")
    for call in (1, 2):
        picture_path(tmp_path, call).write_bytes(jpeg(str(call) * 100))
    monkeypatch.setattr(report_pictures, "MOST_BYTES", 150)
    page = report(table, tmp_path)
    assert embedded(page) == [jpeg("2" * 100)]
    assert "Some pictures are left out" in text(page)


def test_orange_is_the_word_and_the_ink():
    table = Table(LAYOUT, colour_name="orange")
    table.take(SET, "Ada")
    page = report(table)
    assert set(faces(part(page, "rulings"))) == named(SET, "orange")
    assert "colour orange orange orange" in text(page)
    assert "red" not in text(part(page, "rulings")).split()
    assert {each.get("stroke") for each in page.iter("g") if each.get("fill")} == {symbols.INKS["orange"]}


@pytest.mark.parametrize(
    "rules", [{}, {"variant": "ultraset"}, {"quick_start": "green"}, {"beginner": True}, {"last_card_down": True}]
)
def test_every_variant_agrees_with_the_simulators_own_account(rules):
    game = SimulatedGame(4, **rules).play()
    page, size = report(game.table), game.variant.take
    assert dict(row.split() for row in rows(part(page, "scores"))) == {
        name: str(score) for name, score in game.account.scores.items()
    }
    for name in game.account.scores:
        rulings = [ruling for _, ruling, taker in game.account.takes if taker == name]
        assert list(tiles(player(page, name)).values())[:2] == [str(rulings.count(each)) for each in ("set", "not-set")]
    assert [len(faces(each.find("summary"))) for each in part(page, "rulings")] == [size] * len(game.account.takes)
    cards = {spoken_name(card): card for card in game.variant.deck()}
    assert all(game.variant.is_take([cards[name] for name in each]) for each in shown_in(page, "missed"))
    assert {use.get("href")[1:] for use in page.iter("use")} == {g.get("id") for g in page.iter("g") if g.get("id")}


def test_an_ultraset_shows_its_pairs_and_the_card_that_links_them():
    table = Table(LAYOUT, variant="ultraset")
    actions.point_at(table.game, [table.ids[card] for card in cards_of("0001 1111 0002 2222")], "Ada")
    [ruling] = part(report(table), "rulings")
    pairs = faces(ruling.find("summary"))
    assert [set(pairs[:2]), set(pairs[2:])] == [named(cards_of("0001 0002")), named(cards_of("1111 2222"))]
    assert set(faces(classed(ruling, "link")[0])) == named(cards_of("0000"))


def test_the_face_down_card_stays_secret_until_it_is_named():
    deck = HouseRules(quick_start="solid").played.deck()
    table = Table(deck[:9], quick_start="solid", last_card_down=True)
    for first in range(0, 18, 3):
        table.take(deck[first : first + 3], "Ada")
        for card in deck[first + 9 : first + 12]:
            table.put(card, face_down=card == deck[-1])
        table.wait(4)
    table.take([deck[18], deck[19], deck[-1]], "Cleo")
    table.put(deck[18], deck[19])
    table.put(deck[-1], face_down=True)
    table.wait(4)
    actions.guess(table.game, "Ben", deck[0])
    page = report(table)
    assert "Not a set, Cleo" in text(page)
    assert spoken_name(deck[-1]) not in faces(page)
    actions.guess(table.game, "Ben", deck[-1])
    page = report(table)
    assert faces(part(page, "rulings")[-1]) == [spoken_name(deck[-1])]
    assert list(tiles(player(page, "Ben")).values())[:2] == ["0", "1"]
    assert "Named the face-down card." in text(player(page, "Ben"))


def test_the_computer_has_a_line_and_its_find_was_missed():
    table = Table(LAYOUT, players=["Ada"], computer_after=12)
    table.wait(13)
    table.take(SET)
    page = report(table)
    assert rows(part(page, "scores")) == ["Computer 1", "Ada 0"]
    assert [text(each[0]) for each in part(page, "players")] == ["Ada"]
    assert named(SET) in shown_in(page, "missed")


def test_solitaire_gives_the_time():
    game = play([Player("Ada")], 2)
    assert f"Ada scored {game.scores['Ada']} points in " in text(
        parsed(report_html(game.events, "", None)).find(".//h1")
    )


@pytest.mark.parametrize("players", [(), ("Ada",)])
def test_a_game_with_no_cards_or_no_players(players):
    assert "No cards were taken." in text(report(Table([], players)))
    table = Table(LAYOUT, players)
    table.take(SET)
    assert len(part(report(table), "rulings")) == 1
    assert "not finished" in text(parsed(report_html([], "", None)))


def test_names_stay_text_and_nothing_is_fetched():
    names = ['"><script>alert(1)</script>', "{{ 7*7 }} & Zoë"]
    game = play([Player(name, slips=0.2) for name in names], 3, handicap={names[0]: 1})
    page = parsed(report_html(game.events, "<i>today</i>", None))
    assert {text(each[0]) for each in part(page, "players")} == set(names)
    assert not {"script", "i"} & {each.tag for each in page.iter()}
    links = [each.get("href") or each.get("src") for each in page.iter() if {"href", "src"} & set(each.keys())]
    assert {link.partition(":")[0] if ":" in link else link[0] for link in links} == {"#", "data"}


def test_a_version_1_record_has_its_take_picture_and_a_drawn_table():
    stored = load_record(VERSION_1)
    page = parsed(report_html(stored.events, stored.started, VERSION_1))
    assert embedded(page) == [picture_path(VERSION_1, 1).read_bytes()]
    assert [len(each.findall("use")) for each in classed(page, "table")] == [12]
    assert tiles(player(page, "Bén"))["Usual time"] == "11.3 s"
    assert "damaged" not in text(page.find("body"))


@pytest.mark.parametrize("lost", ["take", "deal"])
def test_a_damaged_record_says_so_on_the_page(cli, tmp_path, lost):
    log = store(tmp_path, play([Player("Ada")], 1).events) / "events.jsonl"
    log.write_text(log.read_text("utf-8").replace(f'"{lost}"', "", 1), "utf-8")
    page = Path(cli("report", log, "--json").json[0]["report"]).read_text("utf-8")
    assert "record is damaged, so the scores may be short" in text(classed(parsed(page), "note")[0])


def test_a_draw_below_zero_is_not_called_no_score():
    table = Table(LAYOUT)
    for name in table.scores:
        actions.wrong_call(table.game, name)
    actions.end(table.game)
    assert text(report(table).find(".//h1")) == "Ada, Ben and Cleo ended level on -1."
