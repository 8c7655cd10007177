"""The status line that helps to aim the camera."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.geometry import Quad, centre, half_axes, in_box, off_centre
from setvision.referee.announcing import LOST_TRACK
from setvision.table.naming import part_of_picture
from setvision.table.table import doubt_warnings
from setvision.tracking.state import TableState
from setvision.vision.conditions import poor_placing
from setvision.wording import counted

TOO_SLOW = "Pictures come too slowly to tell who took the cards. Add light, or close other apps."

_NEXT_PLACE = 2.3  # Half-cards from a card's centre to its neighbour's.


def aiming_status(state: TableState, is_slow: bool = False) -> str:
    if state.blind:
        return "I cannot see the table. Uncover the camera, or point it at the cards."
    if state.lost:
        return str(LOST_TRACK)
    if not state.cards:
        return "No cards in view. Point the camera at them, or move closer."
    quads, size_wh, variant = [seen.corners for seen in state.cards], state.size_wh, state.variant
    read = f"{counted(sum(seen.certain for seen in state.cards), 'card')} read"
    if is_slow:
        return f"{read}. {TOO_SLOW}"
    if fault := poor_placing(quads):
        return f"{read}. {fault.remedy}."
    if state.unread:
        return f"{read}. Look for glare or a covered card at the {part_of_picture(state.unread[0], size_wh)}."
    if warnings := doubt_warnings(state.cards, size_wh):
        return f"{read}. {warnings[0]}"
    wanted = variant.take - (len(quads) - variant.layout) % variant.take
    if _has_room(quads, size_wh, wanted):
        return f"{read}. The camera is well placed."
    return f"{read}. Move the camera back, so that it would see {counted(wanted, 'more card')}."


def _has_room(quads: Sequence[Quad], size_wh: tuple[int, int], wanted: int) -> bool:
    """Whether so many more cards would be in full view beside these."""
    taken = list(quads)
    for quad in quads:
        for dx, dy in (
            (sign * _NEXT_PLACE * x, sign * _NEXT_PLACE * y) for x, y in half_axes(quad) for sign in (1, -1)
        ):
            place = tuple((x + dx, y + dy) for x, y in quad)
            in_view = all(in_box((0, 0, *size_wh), corner) for corner in place)
            if in_view and all(off_centre(other, centre(place)) > 1.7 for other in taken):
                taken.append(place)
            if len(taken) - len(quads) == wanted:
                return True
    return False
