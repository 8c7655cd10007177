"""Which cards are in play: those in the layout, and not the deck, a won pile or a print on the cloth."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, count

from setvision.game.variants import Variant
from setvision.geometry import Quad, centre, gap, off_centre, reading_order
from setvision.tracking.area import OVERLAPPING, PlayArea, is_whole, main_group
from setvision.tracking.look import Look, Places
from setvision.tracking.state import Departure
from setvision.tracking.track import State, Track, is_covered

TAKEN_TOGETHER_SECONDS = 5


class Layout:
    """Every track, and the area of those in play. A card that comes back has its old id."""

    def __init__(self, chosen_area: Quad | None, variant: Variant) -> None:
        self.variant = variant
        self.area = PlayArea(chosen_area)
        self.tracks: list[Track] = []
        self._ids = count(1)
        self._extra_places: list[Quad] = []

    def those(self, state: State, face_up: bool = True) -> list[Track]:
        return [track for track in self.tracks if track.state is state and bool(track.face) == face_up]

    @property
    def in_play(self) -> list[Track]:
        return self.those(State.LAID)

    @property
    def has_area(self) -> bool:
        return bool(self.area.places or self.area.chosen)

    def earlier(self, new: Track) -> Track | None:
        """The track of this card that has left the table, or no longer shows in its place on it."""
        same = (old for old in self.tracks if old.card == new.card and old.state is not State.STRANGE)
        return next((old for old in same if old.seen_at < new.seen_at), None)

    def part_taken(self, time: float) -> list[Track]:
        """The cards that left last, where those that left lately are only part of a take."""
        lately = sorted(self.left_about(time), key=lambda each: each.departure.time)
        return lately[len(lately) - len(lately) % self.variant.take :]

    def is_good_take(self, tracks: Sequence[Track]) -> bool:
        cards = [track.card for track in tracks if track.card]
        return len(set(cards)) == self.variant.take and self.variant.is_take(cards)

    def is_dealt_in(self, new: Track) -> bool:
        """Whether a card from the deck lies in a hole of the layout, where even under fingers it is going nowhere."""
        return not self.earlier(new) and any(new.lies_at(at) and not self._is_filled(at) for at in self.area.places)

    def may_join(self, quad: Quad) -> bool:
        return not self.has_area or self.area.contains(quad) or self.area.is_beside(quad) or self._is_first_deal

    def remove(self, track: Track, departure: Departure) -> None:
        if track.face and self.variant.is_full(len(self.in_play)):
            # Extra cards are not replaced, so won cards may be laid where they were.
            self.area.leave_out([quad for quad in self._extra_places if not self._is_filled(quad)])
        self.tracks = [each for each in self.tracks if each.state is not State.GONE or each.card != track.card]
        track.state, track.departure = State.GONE, departure
        if not self.in_play:
            self.area.forget_piles()

    def keep_to_area(self) -> None:
        outside = [track for track in self.in_play if not self.area.contains(track.home)]
        self.tracks = [track for track in self.tracks if track not in outside]

    def believed(self, lying: Sequence[Track]) -> list[Track]:
        """With none missing, a doubtful card is likelier a print or a snack, unless it was laid within the layout."""
        doubtful = [each for each in lying if not each.certain and self.may_join(each.home)]
        unlaid = [each for each in doubtful if not (each.disturbed and self.area.contains(each.home))]
        is_short = not self.in_play or not is_whole(len(self.in_play), self.variant) or self._is_first_deal
        return [each for each in lying if is_short or len(unlaid) >= self.variant.take or each not in unlaid]

    def admit(self, ready: Sequence[Track], places: Places) -> list[Track]:
        """Take in those of these cards at rest that are in play, and give them."""
        if not self.area.chosen:
            self._find_area(ready)
        joining: list[Track] = []
        while new := next((each for each in ready if each not in joining and self._belongs(each, places)), None):
            joining.append(new)
            old = self.earlier(new)
            self.area.include(new.home, instead_of=old.home if old and len(self._left_with(old)) == 1 else None)
        is_dealt = not all(map(self.earlier, joining))
        if is_dealt:
            is_extra = len(self.in_play) >= self.variant.layout
            self._extra_places = [*self._extra_places, *(new.home for new in joining)] if is_extra else []
        for index in reading_order([track.home for track in joining]):
            self._take_in(joining[index])
        if is_dealt and self.variant.is_full(len(self.in_play)):
            self.area.shrink_to([track.home for track in self.in_play])
        return joining

    def face_down(self) -> list[Quad]:
        """The backs in the layout, and those beside it that complete it. Any other is the deck."""
        backs = [back.home for back in self.those(State.LAID, face_up=False) if not self._is_filled(back.home)]
        within = [quad for quad in backs if self.area.contains(quad)]
        beside = [quad for quad in backs if quad not in within and self.area.is_beside(quad, newly_dealt=False)]
        return within + beside if self.variant.is_full(len(self.in_play) + len(within + beside)) else within

    def unread(self, look: Look) -> list[Quad]:
        """Places in play where something like a card lies, and no card is known. "No set" must not pass over them."""
        if (places := look.places) is None or not self.in_play:
            return []
        is_short = not self.variant.is_full(len(self.in_play))
        known = [track.home for track in self.tracks if track.state is State.LAID]
        doubtful = [seen.corners for seen in look.sightings if not (seen.certain or places.at(seen.corners).is_touched)]
        # Where a card has lain, the lookout knows better than a reading that may have caught a hand there.
        is_new = [all(off_centre(place, centre(quad)) > 1 for place in self.area.places) for quad in look.unread]
        beside = [quad for quad in compress(look.unread, is_new) if self.may_join(quad)]
        suspects = beside if len(beside) >= self.variant.take else []  # Beside a full table, fewer are a pile or a box.
        suspects += filter(self.may_join if is_short else self.area.contains, [*beside, *doubtful])
        holes = (quad for quad in self.area.places if quad not in known)
        suspects += (quad for quad in holes if places.at(quad).card > 0.5 and self.area.contains(quad))
        known += (seen.corners for seen in look.sightings if seen.certain)
        found: list[Quad] = []
        for quad in suspects:
            if all(off_centre(other, centre(quad)) > 1 for other in (*known, *found)):
                found.append(quad)
        return found

    @property
    def _is_first_deal(self) -> bool:
        """Until there is nearly a layout, the gaps in it say nothing of where it ends."""
        is_small = 0 < len(self.in_play) < self.variant.layout - self.variant.take
        return is_small and not (self.area.chosen or self.those(State.GONE))

    def _is_filled(self, quad: Quad) -> bool:
        return any(track.lies_at(quad) for track in self.in_play)

    def _take_in(self, new: Track) -> None:
        old = self.earlier(new)
        new.state, new.id = State.LAID, old.id if old else next(self._ids)
        if old and (old.state is State.LAID or (old.certain and old.lies_at(new.home))):
            new.face, new.misread_as = old.face, old.misread_as  # It was only moved or hidden, so what was known holds.
        self.tracks = [*(each for each in self.tracks if each not in (old, new)), new]

    def _find_area(self, ready: Sequence[Track]) -> None:
        """Find the area, or find it again where a larger layout lies beyond it."""
        if not self.area.places:
            self.area.found_among([each.home for each in ready], self.variant)
            return
        beyond = [each.home for each in ready if not self.area.contains(each.home) and not self.earlier(each)]
        if len(beyond) >= max(self.variant.take, len(self.in_play) + 1):
            layout, _ = main_group(beyond, self.variant)
            if len(layout) >= min(len(self.area.places) + 1, self.variant.layout - self.variant.take):
                self.area.found_among([*(track.home for track in self.in_play), *beyond], self.variant)
                self.keep_to_area()

    def _belongs(self, new: Track, places: Places) -> bool:
        unseen = [old for old in self.in_play if old.seen_at < new.seen_at and old.presence and old.card != new.card]
        if any(gap(old.home, new.home) < OVERLAPPING and (old.presence < 1 or old.lies_at(new.home)) for old in unseen):
            return False  # It may be what shows of that card.
        assert new.face
        if not (old := self.earlier(new)):
            return self.area.contains(new.home) or (self.may_join(new.home) and new.face.seen.confidence > 0.5)
        if old.state is State.LAID:
            return self.area.contains(new.home) and (new.certain or not is_covered(new.face.seen))
        if places.at(new.home).is_touched or self.area.leans_on_pile(new.home):
            return False  # It is held up for the others to check, or a won pile has spread into the area.
        if self.area.contains(new.home) or any(each.lies_at(new.home) for each in self._left_with(old)):
            return True
        # One card moved just beyond the edge was tidied. Cards that left together were won.
        if len(self._left_with(old)) > 1:
            self.area.note_pile(new.home)
            return False
        return self.area.is_beside(new.home, newly_dealt=False) and not any(track.hidden for track in self.in_play)

    def _left_with(self, old: Track) -> list[Track]:
        return self.left_about(old.departure.time) if old.state is State.GONE else [old]

    def left_about(self, time: float) -> list[Track]:
        return [each for each in self.those(State.GONE) if abs(each.departure.time - time) < TAKEN_TOGETHER_SECONDS]
