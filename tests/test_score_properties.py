"""Any order of takes, buzzes, overrules, undos, rule changes, joins and restarts keeps the score sound."""

from collections import Counter
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from setvision import SetvisionError, deck
from setvision.game.solver import find_sets
from setvision.play.viewer import calls_of
from setvision.referee import actions, arranging
from setvision.table.events import Outcome
from tests.support.simulator import Table

# Few cards and names, so that the same ones keep meeting.
CARDS = deck()[:18]
names = st.sampled_from(["Ada", "Ben", "Cleo", "Dan"])
picks = st.integers(0, 50)
rules = st.one_of(
    st.fixed_dictionaries({"penalty": st.sampled_from(["point", "sit-out", "none"])}),
    st.fixed_dictionaries({"handicap": st.dictionaries(names, st.sampled_from([0, 4, 600]), max_size=2)}),
    st.fixed_dictionaries({"wait_for_deal": st.booleans()}),
)


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.table = Table(CARDS[:12])
        self.before = []
        """How things stood before each thing that can still be undone."""
        self._watch_events()

    @property
    def ledger(self):
        return self.table.referee.ledger

    def standing(self):
        ledger = self.ledger
        calls = {
            call.number: (call.outcome, call.player, call.points) for call in ledger.calls if call.outcome != "void"
        }
        return ledger.standings(), ledger.party, bool(ledger.over), calls

    def _watch_events(self):
        referee = self.table.referee
        emit = referee.emit

        def watched(event):
            before, last_done = self.standing(), self.ledger.last_done
            emit(event)
            if event.name == "undo":
                assert self.standing() == self.before.pop()
            elif self.ledger.last_done is not last_done:
                self.before.append(before)
            else:
                assert self.standing() == before

        referee.emit = watched

    def act(self, action, *arguments):
        """A refused action changes nothing."""
        before = self.standing()
        try:
            action(self.table.referee, *arguments)
        except SetvisionError:
            assert self.standing() == before

    def three(self, pick, good):
        cards = list(self.table.lying)
        if good and (sets := find_sets(cards)):
            return [cards[position] for position in sets[pick % len(sets)]]
        return (cards * 2)[pick % len(cards) :][:3] if len(cards) >= 3 else []

    def number(self, pick):
        return len(self.ledger.calls) - pick % min(4, max(1, len(self.ledger.calls)))

    @rule(pick=picks, good=st.booleans(), by=st.none() | names, put_back=st.booleans())
    def take(self, pick, good, by, put_back):
        self.table.take(cards := self.three(pick, good), by)
        if put_back:
            self.table.put(*cards)
            self.table.wait(1)

    @rule(pick=picks, count=st.sampled_from([1, 3, 9]))
    def lay_cards(self, pick, count):
        absent = [card for card in CARDS if card not in self.table.lying]
        self.table.put(*(absent[pick % 4 :][:count]))
        self.table.wait(3.4)

    @rule(seconds=st.sampled_from([1, 9]), blind=st.booleans())
    def wait(self, seconds, blind):
        self.table.blind = blind
        self.table.wait(seconds)
        self.table.blind = False
        self.table.wait(0.6)

    @rule(
        action=st.sampled_from([actions.buzz, actions.mark_wrong_call, arranging.add_player, arranging.remove_player]),
        name=names,
    )
    def name_a_player(self, action, name):
        self.act(action, name)

    @rule(name=names, to=names)
    def rename(self, name, to):
        self.act(arranging.rename_player, name, to)

    @rule(pick=picks, good=st.booleans(), name=names)
    def point(self, pick, good, name):
        self.act(actions.point_at, [self.table.ids[card] for card in self.three(pick, good)], name)

    @rule(pick=picks, outcome=st.sampled_from([Outcome.SET, Outcome.NOT_SET, Outcome.VOID, Outcome.BACK]))
    def overrule(self, pick, outcome):
        self.act(actions.overrule, self.number(pick), outcome)

    @rule(action=st.sampled_from([actions.assign, actions.award]), pick=picks, name=names)
    def credit(self, action, pick, name):
        self.act(action, self.number(pick), name)

    @rule(name=names, points=st.sampled_from([1, -1]))
    def adjust(self, name, points):
        self.act(actions.adjust, name, points)

    @rule(settings=rules)
    def change_rules(self, settings):
        before = self.table.scores, self.ledger.calls.wanted_back()
        self.act(arranging.set_rules, settings)
        assert (self.table.scores, self.ledger.calls.wanted_back()) == before

    @rule(times=st.integers(1, 3), end_first=st.booleans())
    def undo(self, times, end_first):
        if end_first:
            self.act(actions.end_game)
        for _ in range(times):
            with suppress(SetvisionError):
                actions.undo(self.table.referee)

    @rule()
    def restart(self):
        before = self.standing()
        self.table.restart(watching=False)
        assert self.standing() == before
        self._watch_events()
        self.table.wait(1)

    @invariant()
    def no_card_scores_twice(self):
        scored = Counter(card for call in calls_of(self.ledger) if call.points > 0 for card in call.cards)
        assert set(scored.values()) <= {1}

    @invariant()
    def the_scores_are_those_of_the_calls_shown(self):
        shown = dict.fromkeys(self.ledger.players, 0)
        for call in (call for call in calls_of(self.ledger) if call.player in shown):
            shown[call.player] += call.points
            if call.cards:
                assert (call.points > 0) == call.said.headline.startswith("Set")
        assert self.table.scores == shown


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=150, stateful_step_count=40)
