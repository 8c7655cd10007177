"""Which cards are in play: those in the layout, and not the deck, a won pile or a print on the cloth."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Quad, reading_order
from setvision.tracking.area import OVERLAPPING, PlayArea, gap, is_whole, main_group
from setvision.tracking.look import Places
from setvision.tracking.state import Departure
from setvision.tracking.track import Track, is_covered, is_touched

TAKEN_TOGETHER_SECONDS = 5


class Layout:
    """The cards on the table, their area, and those that have left. A card that comes back has its old id."""

    def __init__(self, chosen_area: Quad | None, variant: Variant) -> None:
        self.variant = variant
        self.area = PlayArea(chosen_area)
        self.tracks: list[Track] = []
        self.departures: dict[int, Departure] = {}
        self._gone: dict[Card, Track] = {}
        self._ids = count(1)
        self._extra_places: list[Quad] = []

    @property
    def homes(self) -> list[Quad]:
        return [track.home for track in self.tracks]

    @property
    def has_area(self) -> bool:
        return bool(self.area.places or self.area.chosen)

    def knows(self, new: Track) -> bool:
        """Whether this card has left the table, or been moved on it."""
        return new.card in self._gone or self._moved(new) is not None

    def is_being_taken_from(self, time: float) -> bool:
        """Whether the cards that left lately are only part of a take."""
        lately = sum(time - self.departures[each.id].time < TAKEN_TOGETHER_SECONDS for each in self._gone.values())
        return lately % self.variant.take > 0

    def may_join(self, quad: Quad) -> bool:
        return not self.has_area or self.area.contains(quad) or self.area.is_beside(quad)

    def remove(self, track: Track, departure: Departure) -> None:
        if self.variant.is_full(len(self.tracks)):
            self._give_up_extra_places()
        self.tracks.remove(track)
        if earlier := self._gone.get(track.card):
            del self.departures[earlier.id]
        self._gone[track.card], self.departures[track.id] = track, departure
        if not self.tracks:
            self.area.forget_piles()

    def keep_to_area(self) -> None:
        self.tracks = [track for track in self.tracks if self.area.contains(track.home)]

    def believed(self, lying: Sequence[Track]) -> list[Track]:
        """A doubtful card that turned up where nothing moved, with none missing, is likelier a print on the cloth."""
        unlaid = [each for each in lying if not (each.disturbed or each.certain) and self.may_join(each.home)]
        is_short = not self.tracks or not is_whole(len(self.tracks), self.variant)
        return [each for each in lying if is_short or len(unlaid) >= self.variant.take or each not in unlaid]

    def admit(self, ready: Sequence[Track], places: Places) -> list[Track]:
        """Take in those of these cards at rest that are in play, and give them."""
        if not self.area.chosen:
            self._find_area(ready)
        joining: list[Track] = []
        while new := next((each for each in ready if each not in joining and self._belongs(each, places)), None):
            joining.append(new)
            old = self._gone.get(new.card) or self._moved(new)
            self.area.include(new.home, instead_of=old.home if old and self._left_alone(old) else None)
        is_dealt = not all(map(self.knows, joining))
        if is_dealt:
            is_extra = len(self.tracks) >= self.variant.layout
            self._extra_places = [*self._extra_places, *(new.home for new in joining)] if is_extra else []
        for index in reading_order([track.home for track in joining]):
            self._take_in(joining[index])
        if is_dealt and self.variant.is_full(len(self.tracks)):
            self.area.shrink_to(self.homes)
        return joining

    def face_down(self, backs: Sequence[Quad]) -> list[Quad]:
        """The backs in the layout, and those beside it that complete it. Any other is the deck."""
        backs = [quad for quad in backs if not any(track.lies_at(quad) for track in self.tracks)]
        within = [quad for quad in backs if self.area.contains(quad)]
        beside = [quad for quad in backs if quad not in within and self.area.is_beside(quad, newly_dealt=False)]
        return within + beside if self.variant.is_full(len(self.tracks) + len(within + beside)) else within

    def _give_up_extra_places(self) -> None:
        """Extra cards are not replaced, so won cards may be laid where they were."""
        vacant = [quad for quad in self._extra_places if not any(track.lies_at(quad) for track in self.tracks)]
        self.area.leave_out(vacant)

    def _take_in(self, new: Track) -> None:
        if moved := self._moved(new):
            moved.home, moved.presence, moved.hidden, moved.seen_at = new.home, 1, False, new.seen_at
            return
        old = self._gone.pop(new.card, None)
        new.id = old.id if old else next(self._ids)
        self.departures.pop(new.id, None)
        self.tracks.append(new)

    def _find_area(self, ready: Sequence[Track]) -> None:
        """Find the area, or find it again where a larger layout lies beyond it."""
        if not self.area.places:
            self.area.found_among([each.home for each in ready], self.variant)
            return
        beyond = [each.home for each in ready if not self.area.contains(each.home) and each.card not in self._gone]
        if len(beyond) >= max(self.variant.take, len(self.tracks) + 1):
            layout, _ = main_group(beyond, self.variant)
            if len(layout) >= min(len(self.area.places) + 1, self.variant.layout - self.variant.take):
                self.area.found_among([*self.homes, *beyond], self.variant)
                self.keep_to_area()

    def _belongs(self, new: Track, places: Places) -> bool:
        unseen = [old for old in self.tracks if old.seen_at < new.seen_at and old.presence and old.card != new.card]
        if any(gap(old.home, new.home) < OVERLAPPING and (old.presence < 1 or old.lies_at(new.home)) for old in unseen):
            return False  # It may be what shows of that card.
        old = self._gone.get(new.card)
        if old and is_touched(places.at(new.home)):
            return False  # It is being held up for the others to check.
        if old and self.area.leans_on_pile(new.home):
            return False  # A won pile has spread into the area.
        if self.area.contains(new.home):
            return new.certain or not self._moved(new) or not is_covered(new.seen)
        if self._moved(new):
            return False  # Its old place has not been seen yet.
        if not old:
            return self.area.is_beside(new.home) and new.belief.seen.confidence > 0.5
        if any(each.lies_at(new.home) for each in self._left_with(old)):
            return True  # A wrong take is being put back.
        # One card moved just beyond the edge was tidied. Cards that left together were won.
        if not self._left_alone(old):
            self.area.note_pile(new.home)
            return False
        return self.area.is_beside(new.home, newly_dealt=False) and not any(track.hidden for track in self.tracks)

    def _moved(self, new: Track) -> Track | None:
        """The card on the table that this is, where that no longer shows in its place."""
        return next((old for old in self.tracks if old.card == new.card and old.seen_at < new.seen_at), None)

    def _left_alone(self, old: Track) -> bool:
        return old.id not in self.departures or len(self._left_with(old)) == 1

    def _left_with(self, old: Track) -> list[Track]:
        """This card that is gone, and those that left at about the same time."""
        time = self.departures[old.id].time
        return [
            each for each in self._gone.values() if abs(self.departures[each.id].time - time) < TAKEN_TOGETHER_SECONDS
        ]
