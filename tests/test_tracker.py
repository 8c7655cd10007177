"""The tracker, without pictures."""

from dataclasses import replace

import pytest

from setvision.game.cards import full_deck
from setvision.game.notation import parse_card
from setvision.geometry import scaled_about_centre
from setvision.table.seen import known_card
from setvision.tracking.events import TableReporter
from setvision.tracking.tracker import Tracker
from tests.support.seen import doubted, laid_out, quad_at

DECK = full_deck()


class Table:
    """Stands in for the picture: a place is bare unless it is `covered`."""

    def __init__(self, others=(), area=None):
        self.seen = [*laid_out(DECK[:12]), *others]
        self.covered, self.moving, self.held = set(), set(), set()
        self.untouched_for = 0.1
        self.tracker, self.reporter, self.time, self.events = Tracker(area), TableReporter(), 0, []
        self.look()

    def still_for(self, quad):
        return 0 if quad in self.moving else self.untouched_for

    def is_held(self, quad):
        return quad in self.held

    def is_bare(self, card_id, quad):
        return quad not in self.covered

    def reached_from(self, quad):
        return (0.5, 1.0) if quad in self.covered else None

    def look(self, times=8):
        for _ in range(times):
            self.time += 0.1
            self.tracker.look(
                self.time, [replace(seen) for seen in self.seen if seen.corners not in self.covered], self
            )
            self.state = self.tracker.state(self.time, still_seconds=1)
            self.events += filter(None, [self.reporter.report(self.state)])

    @property
    def ids(self):
        return {seen.card: seen.id for seen in self.state.cards}


@pytest.fixture
def table():
    return Table()


def test_the_first_table_is_reported_once_with_ids_in_reading_order(table):
    [event] = table.events
    assert len(event["cards"]) == 12
    assert [table.ids[DECK[index]] for index in (0, 3, 6, 9, 1)] == [1, 2, 3, 4, 5]


def test_hidden_is_not_gone(table):
    taken = table.seen.pop(4)
    table.covered = {taken.corners}
    table.look(600)
    assert (len(table.events), table.state.hidden) == (1, {table.ids[taken.card]})
    assert all(seen.certain for seen in table.state.cards)
    table.covered = set()
    table.look()
    assert len(table.events[-1]["cards"]) == 11
    assert [departure.origin for departure in table.state.departures.values()] == [(0.5, 1.0)]


def test_a_swap_under_a_hand_is_noticed(table):
    table.covered = {table.seen[0].corners}
    table.look()
    table.seen[0], table.covered = known_card(0, DECK[50], table.seen[0].corners), set()
    table.look()
    assert len(table.events) == 2
    assert (table.ids[DECK[50]], DECK[0] in table.ids) == (13, False)


def test_moved_cards_keep_their_ids(table):
    before = table.ids
    table.seen = [
        replace(seen, corners=other.corners) for seen, other in zip(table.seen, table.seen[::-1], strict=True)
    ]
    table.look()
    assert (table.ids, len(table.events)) == (before, 1)


def test_one_misread_frame_and_a_carried_card_change_nothing(table):
    real = table.seen[0]
    table.seen[0] = known_card(0, DECK[40], real.corners)
    table.covered = set()
    table.is_bare = lambda card_id, quad: False
    table.look(1)
    table.seen[0] = real
    table.seen.append(known_card(0, DECK[60], quad_at(4, 1)))
    table.moving = {quad_at(4, 1)}
    table.look()
    assert (len(table.events), set(table.ids)) == (1, set(DECK[:12]))


def test_a_card_held_still_over_the_table_is_not_dealt_until_it_is_let_go(table):
    table.seen.append(known_card(0, DECK[60], quad_at(4, 1)))
    table.held = {quad_at(4, 1)}
    table.look(20)
    assert (len(table.events), table.state.settled, len(table.ids)) == (1, False, 12)
    table.held = set()
    table.look()
    assert len(table.events[-1]["cards"]) == 13


def test_a_symbol_covered_for_a_while_is_no_swap_but_a_card_in_its_very_place_is():
    three, two = parse_card("3 red solid ovals"), parse_card("2 red solid ovals")
    table = Table([known_card(0, three, quad_at(4, 0))])
    table.is_bare = lambda card_id, quad: False
    for card, shift, looks, events in ((two, 0.14, 15, 1), (three, 0, 8, 1), (two, 0, 8, 2)):
        table.seen[-1] = known_card(0, card, quad_at(4, shift))
        table.look(looks)
        assert len(table.events) == events
    assert (two in table.ids, three in table.ids) == (True, False)


def test_a_card_that_turns_up_where_nothing_moved_counts_only_where_one_is_missing(table):
    table.untouched_for = 9
    table.seen.append(known_card(0, DECK[60], quad_at(4, 1)))
    table.look()
    assert (len(table.ids), table.state.settled) == (12, True)
    del table.seen[0]
    table.look()
    assert DECK[60] in table.ids


def test_a_card_is_gone_when_its_neighbours_close_over_its_place(table):
    table.is_bare, table.untouched_for = lambda card_id, quad: False, 1
    table.seen[1], table.seen[7] = (replace(table.seen[i], corners=quad_at(x, 1)) for i, x in ((1, 0.58), (7, 1.42)))
    del table.seen[4]
    table.look()
    assert set(table.ids) == set(DECK[:12]) - {DECK[4]}


@pytest.mark.parametrize(("size", "cards"), [(0.55, 12), (1, 13), (1.4, 12)])
def test_a_doubtful_card_of_the_wrong_size_is_a_print_on_the_cloth(size, cards):
    print_or_card = doubted(known_card(0, DECK[60], scaled_about_centre(quad_at(4, 1), size)), "shape", 1, chance=0.9)
    assert len(Table([print_or_card]).ids) == cards


def test_evidence_adds_up_and_does_not_flicker(table):
    right = known_card(0, DECK[30], quad_at(4, 0))
    wrong = known_card(0, DECK[31], quad_at(4, 0))
    shown = []
    for sighting in (
        [doubted(right, "shape", 1), doubted(wrong, "shape", 0, chance=0.55)] * 5
        + [right] * 6
        + [doubted(wrong, "shape", 0)]
    ):
        table.seen[12:] = [sighting]
        table.look(1)
        shown += table.state.cards[12:]
    assert {seen.card for seen in shown} == {DECK[30]}
    assert (shown[0].certain, shown[-1].certain) == (False, True)


def test_the_area_leaves_out_piles_grows_with_the_deal_and_never_shrinks():
    table = Table([known_card(0, DECK[70], quad_at(6.5, 0))])
    assert set(table.ids) == set(DECK[:12])
    table.seen += [known_card(0, DECK[20 + row], quad_at(4, row)) for row in range(3)]
    table.look()
    assert len(table.ids) == 15
    grown = table.tracker.area.outline
    table.seen[-3:] = [known_card(0, DECK[20], quad_at(1, 3.15))]
    table.look()
    assert set(table.ids) == set(DECK[:12])
    assert table.tracker.area.outline == grown


def test_a_chosen_area_overrides_the_layout():
    assert set(Table(area=(0, 0, 300, 999)).ids) == set(DECK[:6])


def test_a_correction_holds_while_the_card_lies_there(table):
    table.tracker.correct(1, DECK[80])
    table.look()
    assert (table.ids[DECK[80]], DECK[0] in table.ids) == (1, False)
