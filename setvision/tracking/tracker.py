"""Follow cards from look to look. Evidence adds up over seconds, and what is seen wins over what is remembered."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from setvision.game.cards import Card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import Quad, card_length, off_centre, projected, same_outline, scaled_about_centre
from setvision.table.seen import SeenCard, pick
from setvision.tracking.area import PlayArea
from setvision.tracking.backs import Backs
from setvision.tracking.belief import Belief, with_twins_doubted
from setvision.tracking.hands import Hands
from setvision.tracking.layout import TAKEN_TOGETHER_SECONDS, Layout
from setvision.tracking.leaving import Prior, seconds_to_leave
from setvision.tracking.look import Look, Places
from setvision.tracking.newcomers import Newcomers
from setvision.tracking.state import FACE_DOWN_ID, TableState
from setvision.tracking.track import DOUBTFUL_SECONDS, PLAIN_SECONDS, Track, is_touched, match

_SETTLING_SECONDS = 0.5 - 1e-6
_QUICKEST_LIFT_SECONDS = 0.35  # To reach a card and clear its surroundings again.
_BESIDE = 5  # From a card's centre, with its edge at 1.


class Tracker:
    """Call `look` with each look at the table, and `state` for what it then believes."""

    def __init__(self, chosen_area: Quad | None = None, variant: Variant = STANDARD) -> None:
        self.layout = Layout(chosen_area, variant)
        self._newcomers, self._backs, self._hands = Newcomers(), Backs(), Hands()
        self._latest = Look(-math.inf, None)
        self._stirred_at = -math.inf
        self._changing = False

    def state(self, time: float) -> TableState:
        """The table in the pixels of the latest frame."""
        look = self._latest
        cards = with_twins_doubted([track.belief.seen for track in self.layout.tracks])
        changing = self._changing or (look.places is None and not look.blind)
        return TableState(
            time,
            tuple(
                replace(seen, id=track.id, corners=projected(track.home, look.to_frame))
                for seen, track in zip(cards, self.layout.tracks, strict=True)
            ),
            frozenset(track.id for track in self.layout.tracks if track.hidden),
            time - self._stirred_at >= _SETTLING_SECONDS and not changing and not look.blind,
            look.blind,
            dict(self.layout.departures),
            changing,
            tuple(projected(quad, look.to_frame) for quad in self.layout.face_down(self._backs.lying)),
            projected(tuple(self.layout.area.outline), look.to_frame),
            look.size_wh,
            frozenset(hand for hand, point in self._hands.in_view.items() if self.layout.area.holds(point)),
        )

    def look(self, look: Look) -> None:
        time, places = look.time, look.places
        seconds = min(time - self._latest.time, 0.95 * PLAIN_SECONDS)  # No one look is enough, however late it comes.
        if places is None or self._latest.places is None:
            self._stirred_at = time
        self._latest = look
        if places is None:
            for track in self.layout.tracks:
                track.hidden = True
            return
        if look.new_scene:
            self._start_from(look)
        self._hands.follow(look, card_length(self.layout.tracks[0].home) if self.layout.tracks else math.inf)
        for back in self._backs.follow(look, seconds, places):
            if self.layout.area.contains(back.home) or self.layout.area.is_beside(back.home):
                self.layout.departures[FACE_DOWN_ID] = self._hands.departure(back.home, back.seen_at)
        matched, strangers = match(self.layout.tracks, look.sightings)
        for track in self.layout.tracks:
            self._examine(track, matched.get(track), seconds, places)
        self._newcomers.follow(look, seconds, strangers, self.layout.tracks, places)
        come_back = (each for each in self._newcomers.lying if each.presence == 1 and self.layout.knows(each))
        in_view = [*(track.home for track in (*matched, *come_back)), *self._backs.lying]
        for track in [track for track in self.layout.tracks if track not in matched]:
            self._miss(track, seconds, places, in_view)
        self.layout.area.forget_piles(lambda pile: self._is_cleared(pile, places))
        self._admit(time, places)
        self._note_unrest(time, seconds, places)

    def choose_area(self, outline: Quad | None) -> None:
        """Use this outline on the table as the play area, or with None find it from the layout again."""
        self.layout.area = PlayArea(outline)
        homes = [track.home for track in (*self.layout.tracks, *self._newcomers.lying)]
        if outline:
            self.layout.area.shrink_to([home for home in homes if self.layout.area.contains(home)])
        else:
            self.layout.area.found_among(homes, self.layout.variant)
        self.layout.keep_to_area()
        for other in self._newcomers.tracks:
            other.disturbed = True  # The user has put it in play, or out of it.
        self._changing = True

    def correct(self, card_id: int, card: Card) -> None:
        """A person says what this card is. That holds for as long as it lies there."""
        pick([track.seen for track in self.layout.tracks], [card_id])
        track = next(track for track in self.layout.tracks if track.id == card_id)
        track.misread_as = track.misread_as or track.card
        track.belief = Belief.named(card)

    def _start_from(self, look: Look) -> None:
        """In a new scene a card is wherever it is seen, and gone if it is not."""
        found = {seen.card: seen.corners for seen in look.sightings}
        for track in list(self.layout.tracks):
            if track.card in found:
                track.home = found[track.card]
            else:
                self.layout.remove(track, self._hands.departure(track.home, track.seen_at))
        self._newcomers, self._backs, self.layout.area = Newcomers(), Backs(), PlayArea(self.layout.area.chosen)
        if self.layout.tracks:
            self.layout.area.shrink_to(self.layout.homes)

    def _examine(self, track: Track, sighting: SeenCard | None, seconds: float, places: Places) -> None:
        place = places.at(track.home)
        if sighting:
            track.settle(self._latest.time, sighting, place)
            track.weigh(seconds, PLAIN_SECONDS)
        track.hidden = is_touched(place) if sighting else is_touched(place) or place.card < 0.8
        if not sighting and place.still_for < seconds:
            self._stirred_at = self._latest.time
        track.handled = not sighting and (track.handled or is_touched(place))
        track.disturbed = not sighting and (track.disturbed or track.handled or place.still_for < seconds)
        track.approached = not sighting and (track.approached or self._has_fingers_beside(track))
        if not sighting and min(place.still_for, places.at(scaled_about_centre(track.home, 2.6)).still_for) == 0:
            track.stirred_at = self._latest.time

    def _miss(self, track: Track, seconds: float, places: Places, in_view: Sequence[Quad]) -> None:
        strangers = self._newcomers.lying
        track.hidden |= any(track.lies_at(other.home) for other in strangers)
        needed = seconds_to_leave(track, places.at(track.home), in_view, self._newcomers, self._prior(track, places))
        track.weigh(seconds, DOUBTFUL_SECONDS if needed == math.inf else -needed)
        landing = (each for each in strangers if each.presence < 1 and self.layout.area.contains(each.home))
        if track.presence or any(each.card == track.card for each in landing):
            return
        unknown = (each for each in strangers if not self.layout.knows(each))
        if better := next((each for each in unknown if _is_better_reading(each, track)), None):
            track.belief, track.presence, track.misread_as = better.belief, 1, None
            self._newcomers.remove(better)
        else:
            self.layout.remove(track, self._hands.departure(track.home, track.seen_at))

    def _prior(self, track: Track, places: Places) -> Prior:
        if self.layout.is_being_taken_from(self._latest.time):
            return Prior.EXPECTANT
        if track.approached and 0 < track.stirred_at - track.seen_at < _QUICKEST_LIFT_SECONDS:
            return Prior.UNABLE
        if self._has_fingers_beside(track):
            return Prior.WARY
        near, wider = (places.at(scaled_about_centre(track.home, size)) for size in (2.2, 2.6))
        if near.covered > 0.05 and not wider.beyond:
            return Prior.UNABLE
        return Prior.WARY if is_touched(places.at(track.home)) else Prior.USUAL

    def _has_fingers_beside(self, track: Track) -> bool:
        return any(off_centre(track.home, tips.point) < _BESIDE for tips in self._latest.fingertips)

    def _is_cleared(self, pile: Quad, places: Places) -> bool:
        place = places.at(pile)
        is_read = any(each.lies_at(pile) for each in self._newcomers.lying)
        return place.bare > 0.8 and place.still_for > PLAIN_SECONDS and not is_read

    def _admit(self, time: float, places: Places) -> None:
        lying = self._newcomers.lying
        ready = [each for each in self.layout.believed(lying) if each.presence == 1]
        # The first table waits a moment for its doubtful cards, since the area is found among them all.
        is_early = len(ready) < len(lying) and time - self._stirred_at < DOUBTFUL_SECONDS + PLAIN_SECONDS
        if ready and (self.layout.has_area or not is_early):
            for track in self.layout.admit(ready, places):
                self._newcomers.remove(track)
                self._stirred_at = max(self._stirred_at, time - places.at(track.home).still_for)

    def _note_unrest(self, time: float, seconds: float, places: Places) -> None:
        awaited = [each for each in self.layout.believed(self._newcomers.lying) if each.presence < 1]
        awaited += [each for each in self._newcomers.held if each.certain]
        self._changing = (
            any(track.presence < 1 for track in self.layout.tracks)
            or any(self.layout.may_join(each.home) for each in awaited)
            or any(map(self.layout.area.contains, self._backs.undecided))
            or bool(self._newcomers.lying and not self.layout.has_area)
        )
        if any(is_touched(place) and place.still_for < seconds for place in map(places.at, self.layout.area.places)):
            self._stirred_at = time
        if self.layout.variant.is_full(len(self.layout.tracks)):
            for quad in self._backs.lying:
                if not self.layout.area.contains(quad) and time - self._stirred_at > TAKEN_TOGETHER_SECONDS:
                    self.layout.area.note_pile(quad)


def _is_better_reading(new: Track, old: Track) -> bool:
    """Whether this is the same card, read wrongly before: nothing but the light can have changed."""
    differences = sum(ours != theirs for ours, theirs in zip(new.card.code, old.card.code, strict=True))
    is_untouched = not old.handled and (not old.disturbed or differences == 1)
    return is_untouched and same_outline(old.home, new.home)
