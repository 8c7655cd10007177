"""A stored game with a disputed take, whose events are written here and so do not rest on the tracker."""

from itertools import combinations, islice

import numpy as np

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.game.solver import broken_features
from setvision.play.archive import Archive, Storage
from setvision.record.evening import Evening
from setvision.record.sound import SAMPLES_A_SECOND, Sound
from setvision.referee.party import first_setup
from setvision.table.events import Buzz, TableSeen, Take, Touch
from setvision.tracking.state import TableState

NORTH = "<b>Nörth"
SHOUT_AT, TOUCH_AT = 1.4, 2.0


def shout(seconds, at):
    """Samples of a quiet room, with a third of a second of loud noise."""
    samples = np.random.default_rng(0).normal(0, 40, round(seconds * SAMPLES_A_SECOND))
    samples[round(at * SAMPLES_A_SECOND) :][: SAMPLES_A_SECOND // 3] *= 150
    return samples.clip(-32767, 32767).astype("<i2").tobytes()


def take_of(trio, call, time, player, *touches, **fields):
    broken = broken_features(cards := tuple(seen.card for seen in trio))
    fields = {"verdict": "not-set" if broken else "set", "broken": broken, **fields}
    return Take(time=time, call=call, player=player, cards=cards, touches=touches, **fields)


def store_disputed_game(folder):
    """Take 1 is a set that both reached for. Take 2 breaks one feature, and nobody has replayed it."""
    frames = list(islice(setvision.frames(shipped(SAMPLE_FILM)), 40))
    table = setvision.find(frames[0][1])
    good, cards = table.sets[0], tuple(table.cards)
    rest = tuple(seen for seen in cards if seen not in good)
    wrong = next(trio for trio in combinations(rest, 3) if len(broken_features([seen.card for seen in trio])) == 1)

    archive = Archive(Storage(folder), Evening())
    archive.store([first_setup(["South", NORTH]), TableSeen(time=0, cards=cards)], None)
    for time, frame in frames:
        archive.evidence.observe(TableState(time, cards=cards if time < 3 else rest, settled=time == 0), frame, 0)
    archive.evidence.hear(Sound(0, shout(4, SHOUT_AT)))
    archive.store(
        [
            Buzz(time=1.8, pressed=1.5, player="South", first=True),
            Buzz(time=1.9, pressed=1.6, player=NORTH, first=False),
            take_of(good, 1, 3.5, "South", Touch(NORTH, TOUCH_AT), Touch("South", TOUCH_AT + 0.3)),
            take_of(wrong, 2, 3.9, NORTH),
        ],
        None,
    )
    archive.evidence.dispute(1)
    archive.close()
    return archive.folder
