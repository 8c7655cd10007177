"""The tracker, without pictures."""

import random
from dataclasses import replace

import pytest

from setvision.game.notation import parse_card
from setvision.geometry import IDENTITY, centre, scaled_about_centre
from setvision.table.seen import Doubt
from setvision.tracking.belief import Belief
from setvision.tracking.track import State, Track
from setvision.tracking.tracker import Tracker
from tests.support.looks import DECK, Table, read
from tests.support.seen import doubted, quad_at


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
    table.shaded, table.untouched_for = {table.seen.pop(4).corners for _ in range(3)}, 0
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


@pytest.mark.parametrize(("real_cards", "in_play"), [(0, 12), (2, 15)])
def test_a_doubtful_thing_put_beside_a_full_layout_is_a_card_only_in_a_deal(table, real_cards, in_play):
    table.covered = {quad_at(4, row) for row in range(real_cards + 1)}
    table.wait()
    table.seen.append(doubted(read(DECK[60], quad_at(4, 0)), "shape", 1, chance=0.9))
    table.seen += [read(DECK[40 + row], quad_at(4, row + 1)) for row in range(real_cards)]
    table.covered = set()
    table.wait(3)
    assert len(table.ids) == in_play


def test_evidence_adds_up_and_does_not_flicker(table):
    hole = table.seen.pop().corners
    table.wait(2)
    right, wrong, shown = read(DECK[30], hole), read(DECK[31], hole), []
    for sighting in [doubted(right, "shape", 1), doubted(wrong, "shape", 0, chance=0.55)] * 5 + [right] * 6:
        table.seen[11:] = [sighting]
        table.wait(0.1)
        shown += table.state.cards[11:]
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
            face = Belief(read(stranger, anywhere))
            tracks.append(Track(face, anywhere, table.time, state=State.LAID, id=100 + len(tracks), presence=1))
        elif fault == "lost":
            tracks.remove(track)
        elif fault == "misnamed":
            track.face = Belief(read(stranger, track.home))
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
    del table.seen[-2]  # The rest of the pile is then neither read nor taken for cards.
    table.wait(3)
    assert set(table.ids) == set(DECK[3:12])


def beside(cards, column=4):
    return [read(card, quad_at(column, row)) for row, card in enumerate(cards)]


def table_of_fifteen():
    table = Table()
    table.seen += beside(DECK[20:23])
    table.wait()
    return table


def test_cards_can_be_dealt_where_a_pile_lay(table):
    table.take("East", DECK[:3])
    table.seen += beside(DECK[:3])
    table.wait(3)
    table.seen[-3:] = beside(DECK[30:33], column=0)
    table.wait(3)
    table.seen += beside(DECK[20:23])
    table.wait()
    assert set(table.ids) == {*DECK[3:12], *DECK[20:23], *DECK[30:33]}


def test_a_set_laid_out_where_three_extra_cards_lay_is_not_back_in_play():
    table = table_of_fifteen()
    table.take("East", DECK[20:23])
    table.wait(6)
    table.take("South", DECK[3:6])
    table.seen += beside(DECK[3:6])
    table.wait(3)
    assert set(table.ids) == {*DECK[:3], *DECK[6:12]}


def test_extra_cards_that_are_put_back_after_another_take_are_back_in_play():
    table = table_of_fifteen()
    table.take("East", DECK[20:23])
    table.wait(6)
    table.take("South", DECK[3:6])
    table.seen += beside(DECK[20:23][::-1])
    table.wait(3)
    assert set(table.ids) == {*DECK[:3], *DECK[6:12], *DECK[20:23]}


def test_extra_cards_that_are_picked_up_together_can_fill_holes_at_the_far_edge():
    table = table_of_fifteen()
    table.take("West", DECK[:3])
    table.wait(6)
    table.take("East", DECK[20:23])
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


@pytest.mark.parametrize("rate", [5, 10])
@pytest.mark.parametrize("paleness", [0.2, 0.9])
def test_a_set_is_ruled_on_in_time_though_the_lookout_half_sees_cards_in_its_places(rate, paleness):
    table = Table(rate=rate)
    table.paleness = paleness
    table.take("West", DECK[:3])
    assert table.rulings == [(set(DECK[:3]), True, "West")]


def test_a_card_dealt_askew_in_anothers_place_shows_that_one_gone_at_once(table):
    (a, b, c, d), gone = quad_at(1.25, 1.1), table.seen[4].card
    table.seen[4] = read(DECK[50], ((a[0] + 15, a[1]), (b[0] + 15, b[1]), (c[0] - 15, c[1]), (d[0] - 15, d[1])))
    table.wait(0.7)
    assert (gone in table.ids, DECK[50] in table.ids) == (False, True)


def test_the_first_cards_are_listed_however_far_apart_they_are_dealt(table):
    table.seen, table.tracker = table.seen[:1], Tracker()
    for card, place in ((DECK[20], quad_at(2.8, 0)), (DECK[21], quad_at(0, 2.2))):
        table.wait()
        table.seen.append(read(card, place))
    table.wait()
    assert set(table.ids) == {DECK[0], DECK[20], DECK[21]}


def test_a_card_that_the_camera_uncovers_is_told_from_one_that_is_dealt(table):
    table.to_frame = (1, 0, 400, 0, 1, 0, 0, 0, 1)
    table.wait(0.3)
    table.to_frame = IDENTITY
    table.seen.append(read(DECK[20], quad_at(4, 0)))
    table.wait(5)
    table.seen.append(read(DECK[21], quad_at(4, 1)))
    table.wait()
    assert (len(table.ids), table.state.uncovered) == (14, {table.ids[DECK[20]]})


def test_a_card_that_is_dealt_into_a_hole_counts_though_a_resting_hand_lies_on_it(table):
    hole = table.seen[4].corners
    table.take("West", [DECK[4]])
    table.seen.append(read(DECK[50], hole))
    table.held = {hole}
    table.wait(1)
    assert DECK[50] in table.ids


def test_what_may_be_no_card_is_never_dealt_but_its_place_is_unread(table):
    table.take("West", [DECK[4]])
    table.seen.append(doubted(read(DECK[50], quad_at(1, 1)), "shape", 1, Doubt.MAYBE_NO_CARD, chance=0.9))
    table.wait(5)
    assert (set(table.ids), table.state.unread) == (set(DECK[:12]) - {DECK[4]}, (quad_at(1, 1),))


def test_a_card_that_seemed_gone_is_still_certain_when_part_of_it_shows_again(table):
    hidden = table.seen.pop(0)
    table.wait(1)
    assert hidden.card not in table.ids
    table.seen.append(doubted(hidden, "number", 1, Doubt.COVERED, chance=0.9))
    table.wait(1)
    assert [seen.certain for seen in table.state.cards] == [True] * 12


def test_a_doubtful_card_in_a_hand_is_no_unread_place(table):
    held = doubted(read(DECK[40], quad_at(1.5, 0.5)), "number", 0, Doubt.COVERED)
    table.seen.append(held)
    table.held = {held.corners}
    table.wait(2)
    assert (len(table.state.cards), table.state.unread) == (12, ())


def test_the_place_of_a_back_is_seen_to_be_bare(table):
    table.backs.append(table.seen.pop(4).corners)
    table.wait(1)
    table.backs.clear()
    table.wait(1)
    assert table.state.departures[0].witnessed
