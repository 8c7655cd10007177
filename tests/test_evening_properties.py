"""A whole evening in any order: play, changes, ends, next games, stale screens, crashes and resumes.

After every step the live scores, the resumed game, the report and the history agree.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from contextlib import closing
from html import unescape
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from setvision import SetvisionError, deck
from setvision.game.solver import find_sets
from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.evening import running_record
from setvision.record.history import Shelf
from setvision.referee.players import name_key
from setvision.referee.results import winners
from setvision.table.events import Outcome
from tests.support.simulator import Table

# Few cards and names, so that the same ones keep meeting.
CARDS = deck()[:18]
names = st.sampled_from(["Ada", "Ben", "ben", " BEN", "Cleo", "Computer"])
picks = st.integers(0, 50)
rules = st.one_of(
    st.fixed_dictionaries({"penalty": st.sampled_from(["point", "sit-out", "none"])}),
    st.fixed_dictionaries({"handicap": st.dictionaries(names, st.sampled_from([0, 4, 600]), max_size=2)}),
    st.fixed_dictionaries({"wait_for_deal": st.booleans()}),
    st.fixed_dictionaries({"computer_after": st.sampled_from([0, 8])}),
)
MISHAPS = {
    "none": lambda log: log,
    "torn line": lambda log: log.removesuffix(b"\n") + b'\n{"event": "take", "time": 4',
    "zeros": lambda log: log + bytes(300),
    "line twice": lambda log: log + log.splitlines(keepends=True)[-1] if log.endswith(b"}\n") else log,
}


def lasting(game):
    """What a crash must not change."""
    view = game.view
    players = [(player.name, player.score, player.wins, player.sitting_out) for player in view.players]
    calls = [(call.outcome, call.player, call.points, call.question) for call in view.calls]
    undo = view.undo and view.undo.what
    return view.game, players, view.lineup, calls, view.results, undo, game.evening.area, view.keeps_film


def scores_in(report):
    rows = re.findall(r'<bdi>([^<]*)</bdi></th>\s*(?:<td>\d*</td>)?<td class="points">(-?\d+)', report)
    return {unescape(name): int(points) for name, points in rows}


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.patches = [mock.patch.dict(os.environ, SETVISION_DATA=str(self.home)), mock.patch("os.fsync")]
        for patch in self.patches:
            patch.start()
        self.folder = self.home / "games"
        self.table, self.shelf = Table(CARDS[:12], folder=self.folder), Shelf(self.folder)
        self.before = []
        """How things stood before each thing that can still be undone."""
        self.finished = []
        """The ledgers of the earlier games."""
        self.screen = self.game.view
        """A second screen, which is seldom brought up to date."""
        self.checked = None
        self._watch_events()

    def teardown(self):
        self.game.close()
        for patch in self.patches:
            patch.stop()
        shutil.rmtree(self.home)

    @property
    def game(self):
        return self.table.game

    @property
    def ledger(self):
        return self.table.referee.ledger

    def standing(self):
        ledger = self.ledger
        calls = {
            call.number: (call.outcome, call.player, call.points) for call in ledger.calls if call.outcome != "void"
        }
        return ledger.standings(), ledger.party, ledger.lineup, bool(ledger.over), calls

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
        """An action that is refused, or not offered, changes nothing."""
        before, is_offered = self.standing(), action.name in self.game.view.allowed
        try:
            self.game.act(action, *arguments)
        except SetvisionError:
            is_offered = False
        assert is_offered or self.standing() == before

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
        action=st.sampled_from([actions.buzz, actions.wrong_call, actions.add_player, actions.remove_player]),
        name=names,
    )
    def name_a_player(self, action, name):
        before = self.table.scores, winners(self.ledger)
        self.act(action, name)
        assert not self.ledger.over or (self.table.scores, winners(self.ledger)) == before

    @rule(name=names, to=names)
    def rename(self, name, to):
        self.act(actions.rename_player, name, to)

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
        before = Counter(self.table.scores), self.ledger.calls.wanted_back()
        self.act(actions.set_rules, settings)
        assert (Counter(self.table.scores), self.ledger.calls.wanted_back()) == before

    @rule(action=st.sampled_from([actions.pause, actions.resume, actions.start, actions.end, actions.claim_no_set]))
    def press(self, action):
        self.act(action)

    @rule(box=st.none() | st.just((0, 0, 0.5, 1)), on=st.booleans())
    def switch(self, box, on):
        self.act(actions.choose_area, box)
        self.act(actions.keep_film, on)

    @precondition(lambda self: len(self.finished) < 3)
    @rule(starts=st.booleans())
    def next_game(self, starts):
        self.act(actions.end)
        self.finished.append(self.ledger)
        self.game.act(actions.next_game)
        self.before = []
        self._watch_events()
        if starts:
            self.act(actions.start)
            self.table.wait(1)

    @rule(name=names, refreshes=st.booleans())
    def use_the_second_screen(self, name, refreshes):
        seen, now, before = self.screen, self.game.view, self.standing()
        if seen.game != now.game:
            with pytest.raises(SetvisionError, match="earlier game"):
                self.game.answer(seen.game, None, actions.award, 1, name)
        elif seen.undo and seen.undo != now.undo:
            with pytest.raises(SetvisionError, match="settled already"):
                self.game.answer(seen.game, seen.undo.id, actions.undo)
        assert self.standing() == before
        self.screen = now if refreshes else seen

    @rule(times=st.integers(1, 3), end_first=st.booleans())
    def undo(self, times, end_first):
        if end_first:
            self.act(actions.end)
        for _ in range(times):
            self.act(actions.undo)

    @rule(mishap=st.sampled_from(list(MISHAPS)), times=st.integers(1, 2), copies=st.booleans())
    def crash_and_resume(self, mishap, times, copies):
        before, record = lasting(self.game), self.game.record
        if copies:
            shutil.copytree(record, record.with_name(f"{record.name} copy"), dirs_exist_ok=True)
        (log := record / "events.jsonl").write_bytes(MISHAPS[mishap](log.read_bytes()))
        for _ in range(times):
            self.game.close()
            self.table.game, self.table.departures = Game.resumed(running_record(self.folder), Storage()), {}
        assert lasting(self.game) == before
        self._watch_events()
        self.table.wait(1)

    @invariant()
    def no_card_scores_twice(self):
        scored = Counter(card for call in self.game.view.calls if call.points > 0 for card in call.cards)
        assert set(scored.values()) <= {1}

    @invariant()
    def the_scores_are_those_of_the_calls_shown(self):
        shown = dict.fromkeys(self.table.scores, 0)
        for call in (call for call in self.game.view.calls if call.player in shown):
            shown[call.player] += call.points
            if call.cards:
                assert (call.points > 0) == call.said.headline.startswith(("Set", "The computer found"))
        assert self.table.scores == shown

    @invariant()
    def the_resumed_game_the_report_and_the_history_agree(self):
        if self.checked == (live := lasting(self.game)):
            return
        self.checked, crashed = live, shutil.copytree(self.folder, self.home / "crashed")
        with closing(Game.resumed(running_record(crashed), Storage())) as resumed:
            assert lasting(resumed) == live
            assert scores_in(resumed.report()).items() >= self.table.scores.items()
        shutil.rmtree(crashed)

        points, wins, history = Counter(), Counter(), self.shelf.read()
        for ledger in (*self.finished, self.ledger):
            calls = [call for call in ledger.calls if call.outcome != "void"]
            for call in (call for call in calls if call.player and not call.by_computer):
                points[name_key(call.player)] += call.points
            is_contest = calls and ledger.over and len(ledger.standings().scores) > 1
            wins.update(name_key(name) for name in winners(ledger) if is_contest and name in ledger.players)
        showings = [(name_key(each.name), each.game.players[each.name]) for p in history.players for each in p.outings]
        for key in {*points, *wins, *(key for key, _ in showings)}:
            theirs = [showing for other, showing in showings if other == key]
            assert (sum(each.points for each in theirs), sum(each.won for each in theirs)) == (points[key], wins[key])
        assert not history.skipped


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=40, stateful_step_count=40)
