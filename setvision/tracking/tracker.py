"""Follow cards from look to look. Evidence adds up over seconds, and what is seen wins over what is remembered."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from setvision.game.cards import Card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import Quad, card_length, projected, reading_order, same_outline
from setvision.table.seen import SeenCard, pick
from setvision.tracking.area import OVERLAPPING, PlayArea, gap, is_whole, main_group
from setvision.tracking.backs import Backs
from setvision.tracking.belief import Belief, with_twins_doubted
from setvision.tracking.hands import Hands
from setvision.tracking.leaving import seconds_to_leave
from setvision.tracking.look import Look, Places
from setvision.tracking.newcomers import Newcomers
from setvision.tracking.state import FACE_DOWN_ID, Departure, TableState
from setvision.tracking.track import DOUBTFUL_SECONDS, PLAIN_SECONDS, Track, is_covered, is_touched, match

_SETTLING_SECONDS = 0.5 - 1e-6
_LONGEST_STEP_SECONDS = 0.19  # No one look is evidence enough, however long after the last it comes.
_TAKEN_TOGETHER_SECONDS = 5


class Tracker:
    """Call `look` with each look at the table, and `state` for what it then believes."""

    def __init__(self, chosen_area: Quad | None = None, variant: Variant = STANDARD) -> None:
        self.variant = variant
        self.area = PlayArea(chosen_area)
        self.tracks: list[Track] = []
        self._newcomers, self._backs, self._hands = Newcomers(), Backs(), Hands()
        self._gone: dict[Card, Track] = {}
        self._departures: dict[int, Departure] = {}
        self._ids = count(1)
        self._latest = Look(-math.inf, None)
        self._stirred_at = -math.inf
        self._changing = False

    def state(self, time: float) -> TableState:
        """The table in the pixels of the latest frame."""
        look = self._latest
        cards = with_twins_doubted([track.belief.seen for track in self.tracks])
        changing = self._changing or (look.places is None and not look.blind)
        return TableState(
            time,
            tuple(
                replace(seen, id=track.id, corners=projected(track.home, look.to_frame))
                for seen, track in zip(cards, self.tracks, strict=True)
            ),
            frozenset(track.id for track in self.tracks if track.hidden),
            time - self._stirred_at >= _SETTLING_SECONDS and not changing and not look.blind,
            look.blind,
            dict(self._departures),
            changing,
            tuple(projected(quad, look.to_frame) for quad in self._face_down()),
            projected(tuple(self.area.outline), look.to_frame),
            look.size_wh,
            frozenset(hand for hand, point in self._hands.in_view.items() if self.area.holds(point)),
        )

    def look(self, look: Look) -> None:
        time, places, seconds = look.time, look.places, min(look.time - self._latest.time, _LONGEST_STEP_SECONDS)
        if places is None or self._latest.places is None:
            self._stirred_at = time
        self._latest = look
        if places is None:
            for track in self.tracks:
                track.hidden = True
            return
        if look.new_scene:
            self._start_from(look)
        self._hands.follow(time, look.fingertips, card_length(self.tracks[0].home) if self.tracks else math.inf)
        for back in self._backs.follow(look, seconds, places):
            if self.area.contains(back.home) or self.area.is_beside(back.home):
                self._departures[FACE_DOWN_ID] = self._hands.departure(back.home, back.seen_at)
        matched, strangers = match(self.tracks, look.sightings)
        for track in self.tracks:
            self._examine(track, matched.get(track), seconds, places)
        self._newcomers.follow(time, seconds, strangers, self.tracks, places)
        in_view = [*(track.home for track in matched), *self._backs.lying]
        for track in [track for track in self.tracks if track not in matched]:
            self._miss(track, seconds, places, in_view)
        self._admit(time)
        self._note_unrest(time, seconds, places)

    def choose_area(self, outline: Quad | None) -> None:
        """Use this outline on the table as the play area, or with None find it from the layout again."""
        self.area = PlayArea(outline)
        homes = [track.home for track in (*self.tracks, *self._newcomers.lying)]
        if outline:
            self.area.shrink_to([home for home in homes if self.area.contains(home)])
        else:
            self.area.found_among(homes, self.variant)
        self.tracks = [track for track in self.tracks if self.area.contains(track.home)]
        for other in self._newcomers.tracks:
            other.disturbed = True  # The user has put it in play, or out of it.
        self._changing = True

    def correct(self, card_id: int, card: Card) -> None:
        """A person says what this card is. That holds for as long as it lies there."""
        pick([track.seen for track in self.tracks], [card_id])
        track = next(track for track in self.tracks if track.id == card_id)
        track.misread_as = track.misread_as or track.card
        track.belief = Belief.named(card)

    def _start_from(self, look: Look) -> None:
        """In a new scene a card is wherever it is seen, and gone if it is not."""
        found = {seen.card: seen.corners for seen in look.sightings}
        for track in list(self.tracks):
            if track.card in found:
                track.home = found[track.card]
            else:
                self._remove(track)
        self._newcomers, self._backs, self.area = Newcomers(), Backs(), PlayArea(self.area.chosen)
        if self.tracks:
            self.area.shrink_to([track.home for track in self.tracks])

    def _examine(self, track: Track, sighting: SeenCard | None, seconds: float, places: Places) -> None:
        place = places.at(track.home)
        if sighting:
            track.settle(self._latest.time, sighting, place)
            track.weigh(seconds, PLAIN_SECONDS)
        track.hidden = is_touched(place) if sighting else is_touched(place) or place.card < 0.8
        track.handled = not sighting and (track.handled or is_touched(place))
        track.disturbed = not sighting and (track.disturbed or track.handled or place.still_for < seconds)

    def _miss(self, track: Track, seconds: float, places: Places, in_view: Sequence[Quad]) -> None:
        strangers = self._newcomers.lying
        track.hidden |= any(track.lies_at(other.home) for other in strangers)
        needed = seconds_to_leave(track, places.at(track.home), in_view, strangers)
        track.weigh(seconds, DOUBTFUL_SECONDS if needed == math.inf else -needed)
        landing = (each for each in strangers if each.presence < 1 and self.area.contains(each.home))
        if track.presence or any(each.card == track.card for each in landing):
            return
        unknown = (each for each in strangers if each.card not in self._gone and not self._hidden_twin(each))
        if better := next((each for each in unknown if _is_better_reading(each, track)), None):
            track.belief, track.presence, track.misread_as = better.belief, 1, None
            self._newcomers.remove(better)
        else:
            self._remove(track)

    def _remove(self, track: Track) -> None:
        self.tracks.remove(track)
        if earlier := self._gone.get(track.card):
            del self._departures[earlier.id]
        self._gone[track.card] = track
        self._departures[track.id] = self._hands.departure(track.home, track.seen_at)
        if not self.tracks:
            self.area.forget_piles()

    def _admit(self, time: float) -> None:
        believed = self._believed()
        ready = [other for other in believed if other.presence == 1]
        if not ready or not (self.area.chosen or self._find_area(time, ready)):
            return
        joining: list[Track] = []
        while found := next((other for other in ready if other not in joining and self._belongs(other)), None):
            joining.append(found)
            old = self._gone.get(found.card) or self._hidden_twin(found)
            self.area.include(found.home, instead_of=old.home if old and self._left_alone(old) else None)
        is_dealt = False
        for new in (joining[index] for index in reading_order([track.home for track in joining])):
            self._newcomers.remove(new)
            if moved := self._hidden_twin(new):
                moved.home, moved.presence, moved.hidden, moved.seen_at = new.home, 1, False, time
                continue
            old = self._gone.pop(new.card, None)
            new.id = old.id if old else next(self._ids)
            self._departures.pop(new.id, None)
            self.tracks.append(new)
            is_dealt |= not old
        if is_dealt and self.variant.is_full(len(self.tracks)):
            self.area.shrink_to([track.home for track in self.tracks])

    def _believed(self) -> list[Track]:
        """A doubtful card that turned up where nothing moved, with none missing, is likelier a print on the cloth."""
        lying = self._newcomers.lying
        unlaid = [each for each in lying if not (each.disturbed or each.certain) and self._may_join(each.home)]
        were_missed = (
            not self.tracks or not is_whole(len(self.tracks), self.variant) or len(unlaid) >= self.variant.take
        )
        return [each for each in lying if were_missed or each not in unlaid]

    def _find_area(self, time: float, ready: Sequence[Track]) -> bool:
        """Find the area, or find it again where a larger layout lies beyond it. False while that must wait."""
        if not self.area.places:
            if len(ready) < len(self._newcomers.lying) and time - self._stirred_at < DOUBTFUL_SECONDS + PLAIN_SECONDS:
                return False
            self.area.found_among([other.home for other in ready], self.variant)
            return True
        beyond = [other.home for other in ready if not self.area.contains(other.home) and other.card not in self._gone]
        if len(beyond) >= max(self.variant.take, len(self.tracks) + 1):
            layout, _ = main_group(beyond, self.variant)
            if len(layout) >= min(len(self.area.places) + 1, self.variant.layout - self.variant.take):
                self.area.found_among([*(track.home for track in self.tracks), *beyond], self.variant)
                self.tracks = [track for track in self.tracks if self.area.contains(track.home)]
        return True

    def _belongs(self, new: Track) -> bool:
        """Whether a card at rest is in play."""
        unseen = [
            old for old in self.tracks if old.seen_at < self._latest.time and old.presence and old.card != new.card
        ]
        if any(gap(old.home, new.home) < OVERLAPPING and (old.presence < 1 or old.lies_at(new.home)) for old in unseen):
            return False  # It may be what shows of that card.
        if self.area.contains(new.home):
            return new.certain or not self._hidden_twin(new) or not is_covered(new.seen)
        if self._hidden_twin(new):
            return False  # Its old place has not been seen yet.
        if not (old := self._gone.get(new.card)):
            return self.area.is_beside(new.home) and new.belief.seen.confidence > 0.5
        # One card moved just beyond the edge was tidied. Cards that left together were won.
        if not self._left_alone(old):
            self.area.note_pile(new.home)
            return False
        return self.area.is_beside(new.home, newly_dealt=False) and not any(track.hidden for track in self.tracks)

    def _hidden_twin(self, new: Track) -> Track | None:
        """The card on the table that this is, if that has been moved."""
        return next((old for old in self.tracks if old.card == new.card and old.seen_at < self._latest.time), None)

    def _left_alone(self, old: Track) -> bool:
        when = self._departures[old.id].time if old.id in self._departures else math.inf
        return (
            sum(abs(self._departures[each.id].time - when) < _TAKEN_TOGETHER_SECONDS for each in self._gone.values())
            <= 1
        )

    def _may_join(self, quad: Quad) -> bool:
        return not (self.area.places or self.area.chosen) or self.area.contains(quad) or self.area.is_beside(quad)

    def _note_unrest(self, time: float, seconds: float, places: Places) -> None:
        awaited = [each for each in self._believed() if each.presence < 1]
        awaited += [each for each in self._newcomers.held if each.certain]
        self._changing = (
            any(track.presence < 1 for track in self.tracks)
            or any(self._may_join(each.home) for each in awaited)
            or any(map(self.area.contains, self._backs.undecided))
            or bool(self._newcomers.lying and not self.area.places and not self.area.chosen)
        )
        if any(is_touched(place) and place.still_for < seconds for place in map(places.at, self.area.places)):
            self._stirred_at = time
        if self.variant.is_full(len(self.tracks)):
            for quad in self._backs.lying:
                if not self.area.contains(quad) and time - self._stirred_at > _TAKEN_TOGETHER_SECONDS:
                    self.area.note_pile(quad)

    def _face_down(self) -> list[Quad]:
        """The backs in the layout, and those beside it that complete it. Any other is the deck."""
        backs = [quad for quad in self._backs.lying if not any(track.lies_at(quad) for track in self.tracks)]
        within = [quad for quad in backs if self.area.contains(quad)]
        beside = [quad for quad in backs if quad not in within and self.area.is_beside(quad, newly_dealt=False)]
        return within + beside if self.variant.is_full(len(self.tracks) + len(within + beside)) else within


def _is_better_reading(new: Track, old: Track) -> bool:
    """Whether this is the same card, read wrongly before: nothing but the light can have changed."""
    differences = sum(ours != theirs for ours, theirs in zip(new.card.code, old.card.code, strict=True))
    is_untouched = not old.handled and (not old.disturbed or differences == 1)
    return is_untouched and same_outline(old.home, new.home)
