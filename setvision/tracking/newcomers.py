"""Cards at rest that are not on the table: those arriving, and those beyond the play area."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from setvision.geometry import Quad, centre, off_centre, same_outline
from setvision.table.seen import Doubt, SeenCard, is_out_of_scale, reading_of
from setvision.tracking.area import gap
from setvision.tracking.belief import Belief
from setvision.tracking.state import Places
from setvision.tracking.track import Track, is_covered, is_still

_CREDIBLE = 0.25  # The least confidence.
_JUST_LAID_SECONDS = 1.2
_LOOKS_TO_ARRIVE = {True: 2, False: 5}  # By whether the card is certain.
_LOOKS_TO_REPLACE, _LOOKS_TO_CONVINCE = 4, 25
_LOOKS_A_FAINT_CARD_MAY_MISS = 3
_ON_TOP, _EXACTLY_ON_TOP = 0.8, 0.2  # How far from a known card another may lie, with its edge at 1.
_OVERLAPPING = -0.3  # A gap, in card widths.


class Newcomers:
    """Wherever it is asked for, `known` are the cards on the table."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.in_hand: list[Quad] = []
        """Cards that are held still in view."""

    def follow(self, strangers: Sequence[SeenCard], known: Sequence[Track], places: Places) -> None:
        was_in_hand, self.in_hand = self.in_hand, []
        for track in self.tracks:
            track.missed_looks += 1
        in_view = [*strangers, *(track.seen for track in known)] if strangers else []
        strangers = [each for each in strangers if not is_out_of_scale(each, in_view, may_be_lifted=False)]
        for sighting in (each for each in strangers if _is_credible(each, known) and is_still(each.corners, places)):
            quad = sighting.corners
            same = next((track for track in self.tracks if track.lies_at(quad) and track.could_be(sighting)), None)
            if not (same and has_arrived(same, known)) and places.is_held(quad):
                self.in_hand += [quad] * sighting.certain
            elif same:
                same.missed_looks = 0
                same.settle(sighting)
            else:
                let_go = any(off_centre(held, centre(quad)) < _ON_TOP for held in was_in_hand)
                was_laid = let_go or places.still_for(quad) < _JUST_LAID_SECONDS
                self.tracks.append(Track(0, Belief(sighting), quad, quad, was_laid))
        self.tracks = [
            each for each in self.tracks if each.missed_looks <= (0 if each.certain else _LOOKS_A_FAINT_CARD_MAY_MISS)
        ]

    def believed(self, known: Sequence[Track], may_join: Callable[[Quad], bool]) -> list[Track]:
        """All but those that turned up where nothing moved, with no card missing. They are likelier a cloth's print."""
        unlaid = [
            each for each in self.tracks if not each.was_laid and may_join(each.home) and not beneath(each, known)
        ]
        may_have_been_missed = not known or len(known) % 3 or len(unlaid) >= 3
        return [each for each in self.tracks if may_have_been_missed or each not in unlaid]


def has_arrived(new: Track, known: Sequence[Track]) -> bool:
    return new.looks >= max([_LOOKS_TO_ARRIVE[new.certain], *(_looks_to_cover(old, new) for old in known)])


def beneath(new: Track, known: Sequence[Track]) -> list[Track]:
    """The cards whose place this one has taken."""
    return [old for old in known if not old.in_view and off_centre(new.home, centre(old.home)) < _ON_TOP]


def _looks_to_cover(old: Track, new: Track) -> int:
    """How long a newcomer must lie over a known card. One that lies askew on it is likely in a hand."""
    if old.in_view or gap(old.home, new.home) > _OVERLAPPING:
        return 0
    # Three symbols with another card over one of them look like two.
    is_part = new.card.number < old.card.number and new.card.code[1:] == old.card.code[1:]
    in_its_place = same_outline(old.home, new.home, _EXACTLY_ON_TOP if is_part else _ON_TOP)
    return _LOOKS_TO_REPLACE if in_its_place else _LOOKS_TO_CONVINCE


def _is_credible(sighting: SeenCard, known: Sequence[Track]) -> bool:
    if is_covered(sighting) and any(
        not old.in_view and gap(old.home, sighting.corners) < _OVERLAPPING for old in known
    ):
        return False  # It is what shows of that card.
    return sighting.confidence > _CREDIBLE and reading_of(sighting).doubt is not Doubt.MAYBE_NO_CARD
