"""Which cards went together, whose hand took them, and who touched them first. No pictures."""

from dataclasses import replace

import pytest

from setvision.game.variants import Variant
from setvision.geometry import card_length, centre
from setvision.referee.crediting import seat_at
from setvision.referee.first_touch import first_touch
from setvision.referee.ledger import Ledger
from setvision.referee.party import first_setup
from setvision.referee.referee import Referee
from setvision.referee.seats import spaced_seats
from setvision.referee.taker import taker_of
from setvision.table.events import Touch
from setvision.table.seen import Doubt
from setvision.tracking.state import Departure, Visit
from setvision.tracking.tracker import Tracker
from tests.support.looks import DECK, SEATS, Table, read
from tests.support.seen import doubted, quad_at

SET, WRONG = DECK[:3], [DECK[0], DECK[1], DECK[3]]


@pytest.fixture
def table():
    return Table()


def refereed(table, name="take"):
    referee = Referee(Ledger(), zero=0)
    referee.emit(first_setup(SEATS))
    for state in table.states:
        referee.observe(state)
    return [event for event in referee.drain() if event.name == name]


def rest(table, seat, card, seconds):
    table.hands[seat, 1], table.covered = centre(table.corners(card)), {table.corners(card)}
    table.wait(seconds)
    table.hands, table.covered = {}, set()


@pytest.mark.parametrize("rate", [5, 10])
@pytest.mark.parametrize("cards", [DECK[:3], [DECK[0], DECK[5], DECK[10]]])
def test_one_hand_that_takes_its_time_is_one_take(cards, rate):
    table = Table(rate=rate)
    for card in cards:
        table.lift((("West", 1), card))
        table.wait(1.2)
    table.withdraw()
    assert table.rulings == [(set(cards), True, "West")]
    assert table.taken[0].reaching.touches[0] == Touch("West", pytest.approx(1.1, abs=0.11))


def test_a_set_is_ruled_on_at_once_though_one_card_left_in_lost_frames(table):
    del table.seen[0]
    table.wait(1)
    for card in DECK[1:3]:
        table.lift((("South", 1), card), seconds=1.2)
    table.hands = {}
    table.wait(0.6)
    assert table.rulings == [(set(DECK[:3]), True, "South")]


def test_cards_that_left_while_no_frames_came_are_not_given_to_the_last_hand_seen(table):
    for card in SET:
        rest(table, "South", card, 0.2)
    table.hands["South", 1] = centre(table.corners(SET[2]))
    table.covered = {table.corners(card) for card in SET}
    table.wait(0.2)
    table.time += 3
    table.seen, table.covered = table.seen[3:], set()
    table.withdraw()
    table.wait(2)
    assert [(cards, player) for cards, _, player in table.rulings] == [(set(SET), None)]


def test_a_hand_that_rested_on_a_card_during_its_own_take_did_not_touch_it_first(table):
    table.lift((("West", 1), DECK[0]))
    table.hands["West", 1] = centre(table.corners(DECK[3]))
    table.wait(0.4)
    for card in DECK[1:3]:
        table.lift((("West", 1), card))
    table.wait(1)
    table.take("North", DECK[3:6])
    assert [(each.player, each.first) for each in refereed(table)] == [("West", "West"), ("North", "North")]


def test_two_hands_from_one_seat_are_one_player(table):
    table.lift((("North", 1), DECK[0]), (("North", 2), DECK[10]))
    table.lift((("North", 1), DECK[4]))
    table.withdraw()
    assert table.rulings == [({DECK[0], DECK[10], DECK[4]}, True, "North")]


def test_two_players_who_take_at_once_are_told_apart_by_their_hands(table):
    wrong, right = [DECK[0], DECK[1], DECK[3]], DECK[9:12]
    for first, second in zip(wrong, right, strict=True):
        table.lift((("West", 1), first), (("East", 1), second))
    table.withdraw()
    assert table.rulings == [(set(right), True, "East"), (set(wrong), True, "West")]


def test_cards_lifted_by_three_players_are_asked_about(table):
    table.lift((("West", 1), DECK[0]), (("East", 1), DECK[10]), (("South", 1), DECK[5]))
    table.withdraw()
    table.wait(3)
    assert [(clear, player) for _, clear, player in table.rulings] == [(False, None)]


@pytest.mark.parametrize("players", [2, 4, 6, 8])
def test_an_arm_at_a_seat_is_its_players_and_one_between_two_is_nobodys(players):
    seats = spaced_seats([str(number) for number in range(players)])
    between = list(spaced_seats([str(number) for number in range(2 * players)]).values())[1::2]
    assert [taker_of([Departure(0, 0, (Visit(1, seat, 0, 0),))] * 3, seats, {}) for seat in seats.values()] == list(
        seats
    )
    assert {taker_of([Departure(0, 0, (Visit(1, origin, 0, 0),))] * 3, seats, {}) for origin in between} == {None}


def test_an_ultraset_is_four_cards():
    variant = Variant("ultraset")
    table = Table(variant=variant)
    cards = [DECK[position] for position in variant.find(DECK[:12])[0]]
    for card in cards:
        table.lift((("South", 1), card))
        table.wait(0.4)
    table.withdraw()
    assert table.rulings == [(set(cards), True, "South")]


@pytest.mark.parametrize("rate", [5, 7.5, 10])
@pytest.mark.parametrize("pause", [0.2, 1])
def test_a_rival_who_rests_on_a_card_and_gives_way_was_first(rate, pause):
    table = Table(rate=rate)
    came = table.time + 1 / rate
    rest(table, "North", SET[2], 0.4)
    table.wait(pause)
    followed = table.time + 1 / rate
    table.take("South", SET)
    [take] = refereed(table)
    assert (take.player, take.first, take.to_json()["first"]) == ("South", "North", "North")
    assert take.touches == (Touch("North", round(came, 3)), Touch("South", round(followed, 3)))


def test_a_rival_who_was_at_the_card_in_earlier_turns_is_not_leaning_on_it(table):
    for _ in range(3):
        rest(table, "North", SET[2], 1)
        table.wait(4)
    rest(table, "North", SET[2], 0.6)
    table.take("South", SET)
    assert [take.first for take in refereed(table)] == ["North"]


@pytest.mark.parametrize(("fingers", "first"), [([-0.9], None), ([-0.8, 0], "West")])
def test_a_pointing_or_spread_hand_does_not_let_the_taker_pass_for_first(table, fingers, first):
    quad = table.corners(SET[2])
    (x, y), length = centre(quad), card_length(quad)
    table.hands = {("West", number): (x + aside * length, y) for number, aside in enumerate(fingers)}
    table.to_wrist = (-1, 0)
    table.wait(0.7)
    table.hands, table.to_wrist = {}, (0, 0)
    table.take("South", SET)
    assert [(take.player, take.first) for take in refereed(table)] == [("South", first)]


def test_a_hand_that_left_the_cards_long_before_laid_no_claim(table):
    rest(table, "North", SET[2], 0.5)
    table.wait(2)
    table.take("South", SET)
    assert first_touch(*refereed(table)).sentence == "Only South was seen to touch the cards."


def test_a_hand_that_passes_close_by_later_is_given_no_time_but_leaves_no_proof(table):
    table.lift((("South", 1), SET[0]))
    for place in (quad_at(1.2, 2), quad_at(0.55, 2), quad_at(1.2, 2)):
        table.hands["North", 1] = centre(place)
        table.wait(0.1)
    table.hands = {}
    table.take("South", SET[1:])
    [take] = refereed(table)
    assert ({touch.player for touch in take.touches}, first_touch(take).sentence) == ({"South"}, "South touched first.")


@pytest.mark.parametrize("pause", [0, 1])
def test_nobody_is_first_where_a_card_was_under_a_hand_whose_fingers_did_not_show(table, pause):
    table.covered = {table.corners(SET[2])}
    table.wait(0.8)
    if pause:
        table.covered = set()
        table.wait(pause)
    table.take("South", SET)
    [take] = refereed(table)
    assert (take.first, take.player, "in the way" in first_touch(take).sentence) == (None, "South", True)


def test_a_rival_is_not_first_just_because_the_takers_first_lift_did_not_show(table):
    del table.seen[0]
    rest(table, "West", SET[2], 0.4)
    table.wait(0.5)
    table.take("East", SET[1:])
    assert [(take.player, take.first) for take in refereed(table)] == [("East", None)]


def test_hands_that_arrive_together_are_too_close_to_call(table):
    rest(table, "West", SET[2], 0.2)
    table.take("East", SET)
    [take] = refereed(table)
    assert (take.first, first_touch(take).sentence) == (None, "It is too close to call between East and West.")


def test_too_few_frames_name_nobody_and_say_so():
    table = Table(rate=2)
    table.wait(2)
    rest(table, "North", SET[2], 1)
    table.take("South", SET)
    [take] = refereed(table)
    assert (take.first, "too few pictures" in first_touch(take).sentence) == (None, True)


@pytest.mark.parametrize(("laden", "winner"), [(["West"], "West"), (["East"], "East"), (["West", "East"], None)])
def test_cards_in_two_players_hands_go_to_whoever_ends_up_with_them(table, laden, winner):
    table.lift((("West", 1), SET[0]), (("East", 1), SET[2]))
    table.hands["East", 1] = centre(quad_at(1, 2))
    table.lift((("West", 1), SET[1]))
    table.hands["West", 1] = centre(quad_at(0.6, 2))
    table.wait(1)
    assert not table.taken
    for step in range(1, 6):
        away = {"West": quad_at(-0.6 * step, 1), "East": quad_at(1 + step, 2)}
        table.hands = {(seat, 1): centre(quad) for seat, quad in away.items()}
        table.card_like = table.held = {away[seat] for seat in laden}
        table.wait(0.1)
    table.card_like = table.held = set()
    table.withdraw()
    assert table.rulings == [(set(SET), True, winner)]


@pytest.mark.parametrize("cards", [SET, WRONG])
def test_cards_that_are_turned_over_where_they_lie_are_only_asked_about(table, cards):
    for card in cards:
        place = table.corners(card)
        table.lift((("West", 1), card))
        table.backs.append(place)
    table.withdraw()
    table.wait(4)
    [take] = refereed(table)
    assert (take.verdict, "did not see anybody take them" in take.reason) == ("unsure", True)


@pytest.mark.parametrize(("seconds", "verdict", "notices"), [(1, "not-set", 0), (8, "unsure", 1)])
def test_it_says_when_it_cannot_follow_the_table_and_then_asks_before_a_fine(table, seconds, verdict, notices):
    table.lift(*((("West", 1), card) for card in WRONG), seconds=seconds)
    assert [each.reason[:26] for each in refereed(table, "notice")] == ["I cannot follow the table."] * notices
    table.withdraw()
    table.wait(4)
    assert ([take.verdict for take in refereed(table)], table.state.lost) == ([verdict], False)


def test_cards_that_the_camera_uncovers_are_no_deal(table):
    more = [replace(seen, id=20 + index, card=DECK[20 + index]) for index, seen in enumerate(table.state.cards[:3])]
    grown = replace(table.state, time=table.time + 0.1, cards=(*table.state.cards, *more))
    for uncovered, deals in ((frozenset(), 1), (frozenset({20, 21, 22}), 0)):
        table.states[10:] = [replace(grown, uncovered=uncovered)]
        assert len(refereed(table, "deal")) == deals


def test_a_dealer_who_stops_where_a_card_was_taken_did_not_take_it(table):
    place = table.corners(SET[0])
    table.lift((("West", 1), SET[0]))
    table.hands["West", 1] = centre(table.corners(SET[1]))
    table.wait(0.1)
    table.hands["South", 1], table.covered = centre(place), {place}
    table.wait(0.5)
    del table.hands["South", 1]
    table.take("West", SET[1:])
    [take] = refereed(table)
    assert (take.player, [touch.player for touch in take.touches]) == ("West", ["West"])


def test_a_won_card_that_is_dropped_and_picked_up_again_is_no_part_of_the_next_take(table):
    dropped = table.seen[0]
    table.take("West", SET)
    table.seen.append(dropped)
    table.wait(0.6)
    table.take("West", SET[:1])
    table.take("East", DECK[3:6])
    table.wait(5)
    assert [(take.verdict, take.player) for take in refereed(table)] == [("set", "West"), ("set", "East")]
    assert refereed(table, "return") == []


def test_a_wrong_take_is_fined_though_a_place_only_shows_bare_once_its_card_is_gone(table):
    table.card_like = {table.corners(WRONG[0])}
    for card in WRONG:
        table.lift((("West", 1), card), seconds=0.6)
    table.card_like = set()
    table.withdraw()
    table.wait(4)
    assert [take.verdict for take in refereed(table)] == ["not-set"]


@pytest.mark.parametrize(
    ("rival", "doubt", "verdict"),
    [(0, Doubt.UNCLEAR, "set"), (2, Doubt.UNCLEAR, "unsure"), (0, Doubt.COVERED, "unsure")],
)
def test_a_doubt_is_settled_where_the_other_reading_is_a_card_that_was_won(rival, doubt, verdict):
    table, cards = Table(), DECK[21:24]
    table.seen += [read(card, quad_at(4, row)) for row, card in enumerate(cards)]
    table.seen[12] = doubted(table.seen[12], "filling", rival, doubt, chance=0.8)
    won = DECK[18:21]
    table.seen[:3] = [read(card, seen.corners) for card, seen in zip(won, table.seen, strict=False)]
    table.tracker, table.states = Tracker(), []
    table.wait(2)
    table.take("West", won)
    table.take("East", cards)
    table.wait(4)
    assert [take.verdict for take in refereed(table)] == ["set", verdict]


def test_an_arm_that_lies_on_the_layout_is_not_first(table):
    rest(table, "East", SET[2], 4)
    table.take("West", SET)
    [take] = refereed(table)
    assert (take.player, take.first, [touch.player for touch in take.touches]) == ("West", None, ["West"])


def test_a_card_that_another_is_dropped_on_makes_no_wrong_take(table):
    dropped, under = table.seen[0], table.seen[7]
    table.lift((("West", 1), SET[0]))
    table.lift((("West", 1), SET[1]))
    table.wait(0.3)
    table.lift((("West", 1), under.card))
    table.seen.append(replace(dropped, corners=under.corners))
    table.lift((("West", 1), SET[2]))
    table.withdraw()
    table.lift((("West", 1), SET[0]))
    table.seen.append(under)
    table.withdraw()
    assert [(set(take.cards), take.verdict) for take in refereed(table)] == [(set(SET), "set")]


def test_a_card_that_shows_again_in_its_place_is_no_proof_of_a_take(table):
    hidden = table.seen[0]
    table.lift((("West", 1), hidden.card))
    table.withdraw()
    [departure] = table.state.departures.values()
    table.seen.append(hidden)
    table.wait(0.1)
    assert [each.witnessed for each in (departure, *table.state.departures.values())] == [True, False]


def test_a_card_that_is_brought_to_another_players_pile_is_theirs(table):
    won = table.seen[2]
    table.lift((("West", 1), SET[0]), (("East", 1), SET[2]))
    table.lift((("West", 1), SET[1]))
    for column in (1, 2, 3, 4, 4, 4):
        table.hands = {("West", 1): centre(quad_at(column, 1)), ("East", 1): centre(quad_at(4.6, 1))}
        table.wait(0.1)
    table.seen.append(replace(won, corners=quad_at(6.4, 2)))
    table.withdraw()
    assert table.rulings == [(set(SET), True, "East")]


def test_a_resting_hand_that_misses_a_look_does_not_become_anothers(table):
    table.hands["West", 1] = centre(quad_at(-1.5, 0))
    table.wait(3)
    del table.hands["West", 1]
    table.wait(0.3)
    table.take("North", SET)
    assert table.rulings == [(set(SET), True, "North")]
    assert len({step.at for step in table.state.hands[1].path}) == 1


def test_an_arm_that_keeps_leading_to_another_seat_is_that_players(table):
    rest(table, "North", SET[0], 1)
    rest(table, "West", SET[0], 2)
    assert [seat_at(hand.origin, SEATS) for hand in table.state.hands.values() if hand.in_view] == ["West"]


def test_a_picture_that_stands_still_does_not_hide_who_took_the_cards(table):
    table.hands = {("East", 1): centre(table.corners(SET[0])), ("East", 2): centre(table.corners(SET[2]))}
    table.wait(0.3)
    table.is_stalled = True
    table.wait(0.7)
    table.is_stalled, table.seen = False, table.seen[3:]
    table.withdraw()
    assert table.rulings == [(set(SET), True, "East")]


def test_a_print_that_passed_for_a_cards_twin_is_no_part_of_its_take(table):
    table.seen.append(read(SET[1], quad_at(4, 0)))
    table.wait(1)
    table.seen.pop()
    table.wait(0.5)
    table.take("West", SET)
    table.wait(6)
    assert [(take.verdict, take.player) for take in refereed(table)] == [("set", "West")]


def test_a_wrong_take_does_not_wait_for_a_hand_that_only_lies_near(table):
    table.hands["South", 2] = (centre(table.corners(WRONG[2]))[0] + 28, centre(table.corners(WRONG[2]))[1])
    table.wait(3)
    for card in WRONG:
        table.lift((("West", 1), card))
    del table.hands["West", 1]
    table.wait(1.4)
    assert table.rulings == [(set(WRONG), True, "West")]
