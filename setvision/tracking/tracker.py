"""Follow cards from look to look. Evidence adds up over seconds, and what is seen wins over what is remembered."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

from setvision.game.cards import Card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import SAME_PLACE, Quad, centre, gap, in_box, off_centre, projected, same_outline
from setvision.table.seen import Doubt, is_out_of_scale, pick, reading_of
from setvision.tracking.area import MARGIN, OVERLAPPING, PlayArea
from setvision.tracking.belief import Belief, with_twins_doubted
from setvision.tracking.hands import Hands
from setvision.tracking.layout import TAKEN_TOGETHER_SECONDS, Layout
from setvision.tracking.leaving import fading, signs_of
from setvision.tracking.look import BARE, DOUBTFUL_SECONDS, PLAIN_SECONDS, Look, Places
from setvision.tracking.state import FIRM_GRIP, Departure, TableState
from setvision.tracking.track import Sighting, State, Track, faces_of, is_covered, match

_SETTLING_SECONDS = 0.5 - 1e-6
_PATIENCE_SECONDS = 4  # For a card that stays put under fingers, and for a table that is mostly out of sight.
_CREDIBLE = 0.25  # The least confidence.


class Tracker:
    """Call `look` with each look at the table, and `state` for what it then believes."""

    def __init__(self, chosen_area: Quad | None = None, variant: Variant = STANDARD) -> None:
        self.layout = Layout(chosen_area, variant)
        self._hands = Hands()
        self._looks = deque([Look(-math.inf, None)], 40)
        self._stirred_at = self._lost_at = -math.inf
        self._changing = False
        self._unread: list[Quad] = []
        self._all_read_at = -math.inf

    def state(self) -> TableState:
        """The table in the pixels of the latest frame."""
        look, layout, in_play = self._looks[-1], self.layout, self.layout.in_play
        changing = self._changing or (look.places is None and not look.blind)
        cards = with_twins_doubted(faces_of(in_play))
        return TableState(
            look.time,
            size_wh=look.size_wh,
            variant=layout.variant,
            cards=tuple(replace(seen, corners=projected(seen.corners, look.to_frame)) for seen in cards),
            face_down=tuple(projected(quad, look.to_frame) for quad in layout.face_down()),
            unread=tuple(projected(quad, look.to_frame) for quad in self._unread),
            hidden=frozenset(track.id for track in in_play if track.hidden),
            uncovered=frozenset(track.id for track in in_play if track.uncovered),
            settled=look.time - self._stirred_at >= _SETTLING_SECONDS and not changing and not look.blind,
            blind=look.blind,
            lost=self._lost_at == look.time and not look.blind,
            departures={track.id: track.departure for track in layout.tracks if track.state is State.GONE},
            changing=changing,
            area=projected(tuple(layout.area.outline), look.to_frame),
            hands=self._hands.report(layout.area.holds),
            still_for=look.still_for,
        )

    def look(self, look: Look) -> None:
        time, places, last = look.time, look.places, self._looks[-1]
        seconds = min(time - last.time, 0.95 * PLAIN_SECONDS)  # No one look is enough, however late it comes.
        self._looks.append(look)
        if places is None or last.places is None:
            self._stirred_at = time
        if places is None:
            for track in self.layout.in_play:
                track.hidden = True
        else:
            if look.new_scene:
                self._start_from(look)
            self._follow(look, seconds, places)
            for track in (*self.layout.left_about(time), *self.layout.those(State.GONE, face_up=False)):
                self._witness(track, look, places)
            self._admit(time, places)
            self._note_unrest(time, seconds, places)
        unseen = sum(track.hidden and time - track.seen_at > _PATIENCE_SECONDS for track in self.layout.in_play)
        if look.blind or (unseen >= self.layout.variant.take and look.still_for < _PATIENCE_SECONDS):
            self._lost_at = time

    def choose_area(self, outline: Quad | None) -> None:
        """Use this outline on the table as the play area, or with None find it from the layout again."""
        layout = self.layout
        layout.area, homes = PlayArea(outline), [track.home for track in (*layout.in_play, *self._lying())]
        if outline:
            layout.area.shrink_to([home for home in homes if layout.area.contains(home)])
        else:
            layout.area.found_among(homes, layout.variant)
        layout.keep_to_area()
        for other in layout.those(State.STRANGE):
            other.disturbed = True  # The user has put it in play, or out of it.
        self._changing = True

    def correct(self, card_id: int, card: Card) -> None:
        """A person says what this card is. That holds for as long as it lies there."""
        pick(faces_of(self.layout.in_play), [card_id])
        track = next(track for track in self.layout.in_play if track.id == card_id)
        track.misread_as, track.face = track.misread_as or track.card, Belief.named(card)

    def _lying(self) -> list[Track]:
        """The strange cards in the latest look that have no hand on them."""
        strange, time = self.layout.those(State.STRANGE), self._looks[-1].time
        return [track for track in strange if track.seen_at == time and not track.hidden]

    def _start_from(self, look: Look) -> None:
        """In a new scene a card is wherever it is seen, and gone if it is not."""
        layout, found = self.layout, {seen.card: seen.corners for seen in look.sightings}
        for track in layout.in_play:
            if track.card in found:
                track.home = found[track.card]
            else:
                layout.remove(track, Departure(look.time, track.seen_at, witnessed=False))
        layout.tracks = [track for track in layout.tracks if track.face and track.state is not State.STRANGE]
        layout.area, self._lost_at = PlayArea(layout.area.chosen), math.nextafter(look.time, 0)
        layout.area.shrink_to([track.home for track in layout.in_play])

    def _follow(self, look: Look, seconds: float, places: Places) -> None:
        layout, time = self.layout, look.time
        tracks = [track for track in layout.tracks if track.state is not State.GONE]
        self._hands.follow(look, places, [track.home for track in tracks if track.presence == 1])
        matched, strangers = match(tracks, look)
        for track, sighting in matched.items():
            if track.state is State.LAID:
                track.see(time, sighting[1], places.at(track.home))
                track.weigh(seconds / PLAIN_SECONDS)
            elif self._is_credible(sighting, places):
                self._approach(track, sighting, seconds, places)
        for quad, seen in (each for each in strangers if self._is_credible(each, places)):
            is_laid, is_held = places.at(quad).still_for < _PATIENCE_SECONDS / 2, self._is_held(quad, places)
            new = Track(Belief(seen) if seen else None, quad, time, time, hidden=is_held, disturbed=is_laid)
            new.uncovered = self._is_uncovered(quad)
            layout.tracks.append(new)
        for track in (track for track in tracks if track.seen_at < time):
            if track.state is State.LAID:
                self._miss(track, look, seconds, places)
            elif track in layout.tracks:
                track.weigh(-seconds / DOUBTFUL_SECONDS)
                layout.tracks = [each for each in layout.tracks if each is not track or track.presence]

    def _is_credible(self, sighting: Sighting, places: Places) -> bool:
        """Whether this is a card of its own: no print on the cloth, and no part or second outline of a known card."""
        (quad, seen), look, place = sighting, self._looks[-1], places.at(sighting[0])
        if seen is None:
            return not place.is_touched
        near = [track for track in self.layout.in_play if off_centre(track.home, centre(quad)) < MARGIN]
        if any(track.seen_at == look.time and (track.reads_like(seen) or not seen.certain) for track in near):
            return False
        return seen.certain or (
            seen.confidence > _CREDIBLE
            and place.card > place.bare
            and reading_of(seen).doubt is not Doubt.MAYBE_NO_CARD
            and not (is_covered(seen) and near and place.is_touched)
            and not is_out_of_scale(seen, [*look.sightings, *faces_of(self.layout.in_play)], may_be_lifted=False)
        )

    def _is_uncovered(self, quad: Quad) -> bool:
        """Whether the camera has just moved far, and this place lay beyond the picture or had no hand at it."""
        *before, now = (projected(quad, each.to_frame) for each in self._looks if each.places)
        far = [each for each in before if off_centre(now, centre(each)) > 1]
        box, lately = (0, 0, *self._looks[-1].size_wh), self._looks[0].time
        was_beyond = any(not in_box(box, corner) for each in far for corner in each)
        return was_beyond or (bool(far) and all(visit.grip < FIRM_GRIP for visit in self._hands.visits(quad, lately)))

    def _is_held(self, quad: Quad, places: Places) -> bool:
        fingertips = self._looks[-1].fingertips
        return places.at(quad).is_touched or any(off_centre(quad, tips.point) < MARGIN for tips in fingertips)

    def _approach(self, track: Track, sighting: Sighting, seconds: float, places: Places) -> None:
        """A strange card has arrived when it has lain still for long enough."""
        (quad, seen), time, place = sighting, self._looks[-1].time, places.at(track.home)
        if seen and seen.certain and not same_outline(track.home, quad, SAME_PLACE / 2):
            track.presence, track.home, track.laid_at, seconds = 0, quad, time, 0
        track.see(time, seen, place)
        if not (is_held := self._is_held(track.home, places)):
            track.weigh(seconds / (PLAIN_SECONDS if track.certain or not seen else DOUBTFUL_SECONDS))
        elif place.still_for > PLAIN_SECONDS:
            track.weigh(seconds / (DOUBTFUL_SECONDS if self.layout.is_dealt_in(track) else _PATIENCE_SECONDS))
        track.hidden = is_held and track.presence < 1
        if not seen and track.presence == 1:
            track.state = State.LAID

    def _miss(self, track: Track, look: Look, seconds: float, places: Places) -> None:
        layout, place, lying = self.layout, places.at(track.home), self._lying()
        track.miss(look.time, seconds, places)
        if place.still_for < seconds and track.face:
            self._stirred_at = look.time
        track.weigh(-seconds * fading(signs_of(track, look, places, layout, self._hands)))
        landing = (each for each in lying if each.presence < 1 and layout.area.contains(each.home))
        if track.presence or any(each.card == track.card for each in landing):
            return
        if better := next((each for each in lying if _is_misread(track, each) and not layout.earlier(each)), None):
            track.face, track.presence, track.misread_as = better.face, 1, None
            layout.tracks.remove(better)
        elif track.face or layout.may_join(track.home):
            layout.remove(track, self._hands.departure(track, look.time))
        else:
            layout.tracks.remove(track)

    def _witness(self, track: Track, look: Look, places: Places) -> None:
        """What shows only once a card has gone: its bare place, its back, or the card itself elsewhere."""
        left, place, turned = track.departure, places.at(track.home), any(map(track.lies_at, look.backs))
        is_calm = place.still_for > DOUBTFUL_SECONDS and not place.is_touched  # Then a card would show plainly.
        was_bare = max(track.barest[0], place.bare * (1 + is_calm)) > 0.5
        again = [seen.corners for seen in look.sightings if seen.card == track.card]
        is_back = any(map(track.lies_at, again))  # Perhaps it only lay under something.
        is_proven = (left.witnessed or (was_bare and self._lost_at < track.seen_at)) and not is_back
        read_at = look.in_fractions(centre(again[0])) if again else left.read_again_at
        track.departure = replace(left, witnessed=is_proven, turned=turned, read_again_at=read_at)

    def _admit(self, time: float, places: Places) -> None:
        layout, lying = self.layout, self._lying()

        def is_cleared(pile: Quad) -> bool:
            place, overlapping = places.at(pile), (each for each in lying if gap(each.home, pile) <= OVERLAPPING)
            return place.bare > BARE and place.still_for > PLAIN_SECONDS and not any(overlapping)

        layout.area.forget_piles(is_cleared)
        ready = [each for each in layout.believed(lying) if each.presence == 1]
        # The first table waits a moment for its doubtful cards, since the area is found among them all.
        is_early = len(ready) < len(lying) and time - self._stirred_at < DOUBTFUL_SECONDS + PLAIN_SECONDS
        if ready and (layout.has_area or not is_early):
            for track in layout.admit(ready, places):
                self._stirred_at = max(self._stirred_at, time - places.at(track.home).still_for)

    def _note_unrest(self, time: float, seconds: float, places: Places) -> None:
        layout, lying = self.layout, self._lying()
        held = (each for each in layout.those(State.STRANGE) if each.seen_at == time and each.hidden and each.certain)
        backs = [track for track in layout.tracks if not track.face and track.state is not State.GONE]
        suspects = layout.unread(self._looks[-1])
        if len(suspects) <= len(self._unread):
            self._all_read_at = time
        if time - self._all_read_at >= _SETTLING_SECONDS or self._all_read_at == time:
            self._unread = suspects
        self._changing = (
            self._unread != suspects
            or any(track.presence < 1 for track in layout.in_play)
            or any(each.presence < 1 and layout.may_join(each.home) for each in (*layout.believed(lying), *held))
            or any(back.presence < 1 and layout.area.contains(back.home) for back in backs)
            or bool(lying and not layout.has_area)
        )
        if any(place.is_touched and place.still_for < seconds for place in map(places.at, layout.area.places)):
            self._stirred_at = time
        if layout.variant.is_full(len(layout.in_play)) and time - self._stirred_at > TAKEN_TOGETHER_SECONDS:
            for back in (back for back in backs if back.presence == 1 and not layout.area.contains(back.home)):
                layout.area.note_pile(back.home)


def _is_misread(old: Track, new: Track) -> bool:
    """Whether these are one card, read wrongly before: nothing but the light can have changed."""
    if not (old.card and new.card):
        return False
    differences = sum(ours != theirs for ours, theirs in zip(new.card.code, old.card.code, strict=True))
    return not old.handled and (not old.disturbed or differences == 1) and same_outline(old.home, new.home)
