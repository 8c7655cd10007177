"""The tracker and the grouping of takes, without pictures."""

import random
from dataclasses import replace

import pytest

from setvision.game.cards import full_deck
from setvision.game.notation import parse_card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import centre, off_centre, scaled_about_centre
from setvision.referee.crediting import taker_of
from setvision.referee.seats import spaced_seats
from setvision.referee.takes import Takes
from setvision.table.seen import Doubt, known_card
from setvision.tracking.belief import Belief
from setvision.tracking.look import Fingertips, Look, Place
from setvision.tracking.reporting import TableReporter
from setvision.tracking.state import Departure
from setvision.tracking.track import Track
from setvision.tracking.tracker import Tracker
from tests.support.seen import doubted, laid_out, quad_at

DECK = full_deck()
SEATS = spaced_seats(["South", "West", "North", "East"])


def read(card, quad):
    return replace(known_card(0, card, quad), confidence=0.999)


class Table:
    """Stands in for the picture. `covered`, `held` and `card_like` hold outlines, and `hands` fingertips by seat."""

    def __init__(self, others=(), area=None, variant=STANDARD, rate=10):
        self.seen = [*(read(each.card, each.corners) for each in laid_out(DECK[: variant.layout])), *others]
        self.covered, self.held, self.card_like, self.backs, self.hands = set(), set(), set(), [], {}
        self.untouched_for, self.variant, self.rate = 1, variant, rate
        self.tracker, self.reporter, self.takes = Tracker(area, variant), TableReporter(), Takes()
        self.time, self.events, self.taken, self.state = 0, [], [], self.tracker.state(0)
        self.wait(1)

    def at(self, quad):
        def under(quads):
            return float(any(off_centre(each, centre(quad)) < 0.9 for each in quads))

        if under(self.covered):
            return Place(covered=1, still_for=self.untouched_for)
        cards = [*(seen.corners for seen in self.seen), *self.backs, *self.card_like]
        return Place(0, under(cards), under(self.held), self.untouched_for)

    def wait(self, seconds=1):
        for _ in range(max(1, round(seconds * self.rate))):
            self.time += 1 / self.rate
            sightings = tuple(replace(seen) for seen in self.seen if seen.corners not in self.covered)
            backs = tuple(quad for quad in self.backs if quad not in self.covered)
            tips = tuple(Fingertips(point, SEATS[seat]) for (seat, _), point in self.hands.items())
            self.tracker.look(Look(self.time, self, sightings, backs, tips, size_wh=(700, 700)))
            before, self.state = self.state, self.tracker.state(self.time)
            self.events += filter(None, [self.reporter.report(self.state)])
            for seen in before.cards:
                if seen.card not in self.ids and seen.id in self.state.departures:
                    self.takes.note_gone(seen, self.state)
            for seen in self.state.cards:
                self.takes.forget(seen.card)
            self.taken += iter(lambda: self.takes.next_take(self.state, SEATS, self.variant), None)

    def lift(self, *grips, seconds=0.4):
        """Each grip is a hand, which is a seat and a number, and the card that it takes at the same moment."""
        lifted = [seen for seen in self.seen if seen.card in [card for _, card in grips]]
        self.hands |= {hand: centre(self.corners(card)) for hand, card in grips}
        self.covered = {seen.corners for seen in lifted}
        self.wait(seconds)
        self.seen, self.covered = [seen for seen in self.seen if seen not in lifted], set()

    def withdraw(self):
        self.hands = {}
        self.wait(1.5)

    def corners(self, card):
        return next(seen.corners for seen in self.seen if seen.card == card)

    @property
    def ids(self):
        return {seen.card: seen.id for seen in self.state.cards}

    @property
    def rulings(self):
        return [({seen.card for seen in each.cards}, each.clear, each.player) for each in self.taken]


@pytest.fixture
def table():
    return Table()


def test_the_first_table_is_reported_once_with_ids_in_reading_order(table):
    [event] = table.events
    assert len(event.cards) == 12
    assert [table.ids[DECK[index]] for index in (0, 3, 6, 9, 1)] == [1, 2, 3, 4, 5]


def test_hidden_is_not_gone(table):
    taken = table.seen.pop(4)
    table.covered = {taken.corners}
    table.wait(30)
    assert (len(table.events), table.state.hidden) == (1, {table.ids[taken.card]})
    assert all(seen.certain for seen in table.state.cards)
    table.covered = set()
    table.wait()
    assert len(table.events[-1].cards) == 11


def test_cards_that_a_shadow_makes_unreadable_are_still_there(table):
    table.card_like, table.untouched_for = {table.seen.pop(4).corners for _ in range(3)}, 0
    table.wait()
    table.untouched_for = 1
    table.wait(10)
    assert len(table.ids) == 12


def test_a_swap_under_a_hand_is_noticed(table):
    table.covered = {table.seen[0].corners}
    table.wait()
    table.seen[0], table.covered = read(DECK[50], table.seen[0].corners), set()
    table.wait()
    assert len(table.events) == 2
    assert (table.ids[DECK[50]], DECK[0] in table.ids) == (13, False)


def test_moved_cards_keep_their_ids(table):
    before = table.ids
    table.seen = [
        replace(seen, corners=other.corners) for seen, other in zip(table.seen, table.seen[::-1], strict=True)
    ]
    table.wait(3)
    assert (table.ids, len(table.events), table.taken) == (before, 1, [])
    assert {seen.card: seen.corners for seen in table.state.cards} == {seen.card: seen.corners for seen in table.seen}


def test_one_misread_frame_changes_nothing(table):
    real = table.seen[0]
    table.seen[0] = read(DECK[40], real.corners)
    table.wait(0.1)
    table.seen[0] = real
    table.wait()
    assert (len(table.events), set(table.ids)) == (1, set(DECK[:12]))


def test_a_card_held_still_over_the_table_is_not_dealt_until_it_is_let_go(table):
    table.seen.append(read(DECK[60], quad_at(4, 1)))
    table.held = {quad_at(4, 1)}
    table.wait(2)
    assert (len(table.events), table.state.settled, len(table.ids)) == (1, False, 12)
    table.held = set()
    table.wait()
    assert len(table.events[-1].cards) == 13


def test_a_set_that_is_held_up_for_long_is_not_back_on_the_table(table):
    shown = table.seen[:3]
    for seen in shown:
        table.lift((("South", 1), seen.card))
    table.wait()
    table.seen, table.held = [*table.seen, *shown], {seen.corners for seen in shown}
    table.wait(8)
    assert (len(table.ids), len(table.taken)) == (9, 1)


def test_a_symbol_covered_for_a_while_is_no_swap_but_a_card_in_its_very_place_is():
    three, two = parse_card("3 red solid ovals"), parse_card("2 red solid ovals")
    table = Table([read(three, quad_at(4, 0))])
    for card, shift, seconds, events in ((two, 0.14, 1.5, 1), (three, 0, 1, 1), (two, 0, 1, 2)):
        table.seen[-1] = read(card, quad_at(4, shift))
        table.wait(seconds)
        assert len(table.events) == events
    assert (two in table.ids, three in table.ids) == (True, False)


def test_a_doubtful_card_that_turns_up_where_nothing_moved_counts_only_where_one_is_missing(table):
    table.untouched_for = 9
    table.seen.append(doubted(read(DECK[60], quad_at(4, 1)), "shape", 1, chance=0.9))
    table.wait()
    assert (len(table.ids), table.state.settled) == (12, True)
    del table.seen[0]
    table.wait()
    assert DECK[60] in table.ids


def test_a_card_is_gone_when_its_neighbours_close_over_its_place(table):
    table.seen[1], table.seen[7] = (replace(table.seen[i], corners=quad_at(x, 1)) for i, x in ((1, 0.58), (7, 1.42)))
    table.card_like = {table.seen.pop(4).corners}
    table.wait(2)
    assert set(table.ids) == set(DECK[:12]) - {DECK[4]}


@pytest.mark.parametrize(("size", "cards"), [(0.55, 12), (1, 13), (1.4, 12)])
def test_a_doubtful_card_of_the_wrong_size_is_a_print_on_the_cloth(size, cards):
    print_or_card = doubted(read(DECK[60], scaled_about_centre(quad_at(4, 1), size)), "shape", 1, chance=0.9)
    assert len(Table([print_or_card]).ids) == cards


def test_evidence_adds_up_and_does_not_flicker(table):
    right, wrong = read(DECK[30], quad_at(4, 0)), read(DECK[31], quad_at(4, 0))
    shown = []
    for sighting in [doubted(right, "shape", 1), doubted(wrong, "shape", 0, chance=0.55)] * 5 + [right] * 6:
        table.seen[12:] = [sighting]
        table.wait(0.1)
        shown += table.state.cards[12:]
    assert {seen.card for seen in shown} == {DECK[30]}
    assert (shown[0].certain, shown[-1].certain) == (False, True)


def test_a_card_is_certain_once_a_shadow_has_left_it():
    card = read(DECK[30], quad_at(4, 0))
    table = Table([doubted(card, "filling", 1, Doubt.SHADOW, chance=0.95)])
    assert not all(seen.certain for seen in table.state.cards)
    table.seen[12] = card
    table.wait(0.1)
    assert [seen.certain for seen in table.state.cards] == [True] * 13


@pytest.mark.parametrize(("still_for", "stays_certain"), [(0, True), (1, False)])
def test_only_a_view_at_rest_casts_doubt_on_a_certain_card(table, still_for, stays_certain):
    table.seen[0] = doubted(read(DECK[1], table.seen[0].corners), "shape", 0, Doubt.SHADOW, chance=0.94)
    table.untouched_for = still_for
    table.wait(0.1)
    assert all(seen.certain for seen in table.state.cards) == stays_certain


def test_a_certain_card_is_doubted_beside_its_twin(table):
    table.seen.append(read(DECK[0], quad_at(4, 1)))
    table.wait()
    assert [seen.card for seen in table.state.cards if not seen.certain] == [DECK[0]] * 2


@pytest.mark.parametrize("seed", range(30))
def test_what_is_seen_wins_over_what_is_remembered_within_two_calm_seconds(table, seed):
    rng, tracks = random.Random(seed), table.tracker.layout.tracks
    for fault in rng.choices(["phantom", "lost", "misnamed", "misplaced"], k=rng.randint(1, 3)):
        track, stranger = rng.choice(tracks), rng.choice(DECK[12:])
        anywhere = quad_at(rng.uniform(-0.5, 4), rng.uniform(-0.5, 2.5))
        if fault == "phantom":
            tracks.append(Track(Belief(read(stranger, anywhere)), anywhere, table.time, 100 + len(tracks), presence=1))
        elif fault == "lost":
            tracks.remove(track)
        elif fault == "misnamed":
            track.belief = Belief(read(stranger, track.home))
        else:
            track.home = anywhere
    table.wait(2)
    assert sorted((seen.corners, seen.card.code) for seen in table.state.cards) == sorted(
        (seen.corners, seen.card.code) for seen in table.seen
    )
    assert (table.state.settled, table.taken) == (True, [])


def test_the_area_leaves_out_piles_grows_with_the_deal_and_keeps_its_holes():
    table = Table([read(DECK[70], quad_at(6.5, 0))])
    assert set(table.ids) == set(DECK[:12])
    table.seen += [read(DECK[20 + row], quad_at(4, row)) for row in range(3)]
    table.wait()
    assert len(table.ids) == 15
    grown = table.state.area
    table.seen[-3:] = [read(DECK[20], quad_at(1, 3.15))]
    table.wait()
    assert (set(table.ids), table.state.area) == (set(DECK[:12]), grown)


def test_a_chosen_area_overrides_the_layout():
    assert set(Table(area=((0, 0), (300, 0), (300, 999), (0, 999))).ids) == set(DECK[:6])


def test_a_correction_holds_while_the_card_lies_there(table):
    table.tracker.correct(1, DECK[80])
    table.wait(3)
    assert (table.ids[DECK[80]], DECK[0] in table.ids) == (1, False)


def test_a_card_under_a_back_is_gone_and_the_deck_is_not_in_the_layout(table):
    place = table.seen.pop(4).corners
    table.backs = [place, quad_at(4.2, 1)]
    table.wait()
    assert (DECK[4] in table.ids, table.state.face_down) == (False, (place,))
    table.covered = {place}
    table.wait(5)
    assert table.state.face_down == (place,)
    table.covered, table.backs = set(), table.backs[1:]
    table.seen.append(read(DECK[50], place))
    table.wait()
    assert (DECK[50] in table.ids, table.state.face_down) == (True, ())


@pytest.mark.parametrize("rate", [5, 10])
@pytest.mark.parametrize("cards", [DECK[:3], [DECK[0], DECK[5], DECK[10]]])
def test_one_hand_that_takes_its_time_is_one_take(cards, rate):
    table = Table(rate=rate)
    for card in cards:
        table.lift((("West", 1), card))
        table.wait(1.2)
    table.withdraw()
    assert table.rulings == [(set(cards), True, "West")]
    assert table.taken[0].touches[0] == ("West", pytest.approx(1.1, abs=0.11))


def test_a_set_is_ruled_on_at_once_though_one_card_left_in_lost_frames(table):
    del table.seen[0]
    table.wait(1)
    for card in DECK[1:3]:
        table.lift((("South", 1), card), seconds=1.2)
    table.hands = {}
    table.wait(0.6)
    assert table.rulings == [(set(DECK[:3]), True, "South")]


def test_a_rival_is_not_first_just_because_the_takers_first_lift_did_not_show(table):
    table.lift((("West", 1), DECK[0]))
    table.hands = {}
    table.wait(1)
    for card in DECK[1:3]:
        table.lift((("East", 1), card))
    table.withdraw()
    table.wait(2)
    [taken] = table.taken
    touched = dict(taken.touches)
    assert taken.player == "East"
    assert touched["East"] - touched["West"] <= taken.touch_slack


def test_a_hand_that_is_over_a_card_in_the_same_moment_contests_the_first_touch(table):
    table.hands = {("West", 1): centre(table.corners(DECK[0]))}
    table.wait(0.1)
    table.hands = {}
    table.lift((("East", 1), DECK[0]))
    for card in DECK[1:3]:
        table.wait(0.3)
        table.lift((("East", 1), card))
    table.withdraw()
    [taken] = table.taken
    touched = dict(taken.touches)
    assert abs(touched["West"] - touched["East"]) <= taken.touch_slack


def test_a_won_pile_that_spreads_into_the_area_stays_out_of_play():
    table = Table([read(DECK[70], quad_at(4.1, 2))])
    table.tracker.layout.area.shrink_to([seen.corners for seen in table.seen[:12]])
    table.tracker.layout.area.note_pile(quad_at(4.1, 2))
    table.tracker.layout.keep_to_area()
    for card in DECK[:3]:
        table.lift((("East", 1), card))
    table.withdraw()
    table.seen.append(read(DECK[0], quad_at(3.5, 2.5)))
    table.wait(2)
    assert set(table.ids) == set(DECK[3:12])


def take(table, seat, cards):
    for card in cards:
        table.lift(((seat, 1), card))
    table.withdraw()


def beside(cards, column=4):
    return [read(card, quad_at(column, row)) for row, card in enumerate(cards)]


def table_of_fifteen():
    table = Table()
    table.seen += beside(DECK[20:23])
    table.wait()
    return table


def test_cards_can_be_dealt_where_a_pile_lay(table):
    take(table, "East", DECK[:3])
    table.seen += beside(DECK[:3])
    table.wait(3)
    table.seen[-3:] = beside(DECK[30:33], column=0)
    table.wait(3)
    table.seen += beside(DECK[20:23])
    table.wait()
    assert set(table.ids) == {*DECK[3:12], *DECK[20:23], *DECK[30:33]}


def test_a_set_laid_out_where_three_extra_cards_lay_is_not_back_in_play():
    table = table_of_fifteen()
    take(table, "East", DECK[20:23])
    table.wait(6)
    take(table, "South", DECK[3:6])
    table.seen += beside(DECK[3:6])
    table.wait(3)
    assert set(table.ids) == {*DECK[:3], *DECK[6:12]}


def test_extra_cards_that_are_put_back_after_another_take_are_back_in_play():
    table = table_of_fifteen()
    take(table, "East", DECK[20:23])
    table.wait(6)
    take(table, "South", DECK[3:6])
    table.seen += beside(DECK[20:23][::-1])
    table.wait(3)
    assert set(table.ids) == {*DECK[:3], *DECK[6:12], *DECK[20:23]}


def test_extra_cards_that_are_picked_up_together_can_fill_holes_at_the_far_edge():
    table = table_of_fifteen()
    take(table, "West", DECK[:3])
    table.wait(6)
    take(table, "East", DECK[20:23])
    table.seen += beside(DECK[20:23], column=0)
    table.wait(3)
    assert set(table.ids) == {*DECK[3:12], *DECK[20:23]}


def test_the_edge_of_the_picture_is_no_hand_on_a_card_that_is_dealt_or_put_back(table):
    edge, whole = quad_at(3, 2), table.at
    table.at = lambda quad: replace(whole(quad), covered=0.3, beyond=0.3) if quad == edge else whole(quad)
    for card in (DECK[11], DECK[40]):
        table.seen.pop()
        table.wait(2)
        assert len(table.ids) == 11
        table.seen.append(read(card, edge))
        table.wait()
        assert card in table.ids


def test_a_hand_that_passes_for_the_table_hides_a_card_until_it_moves_again(table):
    table.hands["South", 1], table.untouched_for = centre(table.seen.pop(4).corners), 0
    table.wait(0.2)
    table.hands, table.untouched_for = {}, 1
    table.wait(20)
    assert len(table.ids) == 12
    table.untouched_for = 0
    table.wait()
    assert len(table.ids) == 11


def test_a_hand_that_rested_on_a_card_during_its_own_take_did_not_touch_it_first(table):
    table.lift((("West", 1), DECK[0]))
    table.hands["West", 1] = centre(table.corners(DECK[3]))
    table.wait(0.4)
    for card in DECK[1:3]:
        table.lift((("West", 1), card))
    table.wait(1)
    take(table, "North", DECK[3:6])
    assert [(each.player, each.touches[0][0]) for each in table.taken] == [("West", "West"), ("North", "North")]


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
    assert [taker_of([Departure(0, seat)] * 3, seats) for seat in seats.values()] == list(seats)
    assert {taker_of([Departure(0, origin)] * 3, seats) for origin in between} == {None}


def test_an_ultraset_is_four_cards():
    variant = Variant("ultraset")
    table = Table(variant=variant)
    cards = [DECK[position] for position in variant.find(DECK[:12])[0]]
    for card in cards:
        table.lift((("South", 1), card))
        table.wait(0.4)
    table.withdraw()
    assert table.rulings == [(set(cards), True, "South")]
