"""Scripts for the film maker, each with its own account of what a watcher or a referee should say."""

import math
from dataclasses import dataclass

import numpy as np

from setvision.game.variants import STANDARD
from setvision.referee.rules import HouseRules
from tests.support.script import Script
from training.render.tables import fitted_view

PLAYERS = ("Ada", "Ben", "Cleo", "Dev")
MISCHIEF = ("take", "rest", "swap", "tidy", "carry", "bump", "lights", "extra", "cover", "pile")

ROUGH_MISCHIEF = ("take", "shaded take", "leaning take", "cut", "long rest", "swap", "slide", "show", "shadow", "lamp")


@dataclass
class Take:
    cards: frozenset
    is_set: bool
    player: str
    hand_gone: float


@dataclass
class Race:
    cards: frozenset
    taker: str
    first: str
    touched: float
    lead: float


def shuffled_deck(script, variant=STANDARD):
    deck = variant.deck(script.angular)
    return [deck[index] for index in script.rng.permutation(len(deck))]


def some(script, count):
    cards = [script.slots[slot] for slot in sorted(script.slots)]
    return [cards[index] for index in script.rng.permutation(len(cards))[:count]]


def table_story(seed, steps=None, deck=None, **look):
    """A table that is meddled with. Returns the script and each settled table, with when the hand left."""
    script = Script(seed, **look)
    rng, deck = script.rng, list(deck or shuffled_deck(script))
    script.lay_out([deck.pop() for _ in range(12)])
    for pile in rng.permutation(4)[: rng.integers(3)]:
        script.lay_pile(deck.pop(), pile)
    return script, meddle(script, deck, steps or rng.permutation(MISCHIEF)[:6])


def rough_story(seed, steps=None):
    """As `table_story`, with arms coloured like the table or the cards, shadows, and cards that touch."""
    script = Script(seed)
    rng, deck = script.rng, shuffled_deck(script)
    script.shake, script.noise = rng.choice([0, 0.8, 5]), rng.choice([1, 2.5, 5])
    script.pitch = script.pitch - rng.choice([0, 0, 12])
    if rng.random() < 0.5:
        close_up = np.array([(-240, -170), (240, -170), (240, 170), (-240, 170)], np.float32)
        script.view = fitted_view(close_up, script.size_wh, script.tilt, 1.0)
    disguise_arms(script)
    script.lay_out([deck.pop() for _ in range(12)])
    return script, meddle(script, deck, steps or rng.permutation(ROUGH_MISCHIEF)[:5])


def disguise_arms(script):
    """One player's skin is nearly the table's colour, and another's sleeve is the cards' white."""
    rng = script.rng
    script.flat_arms = rng.random() < 0.5
    offset = rng.normal(0, 1, 3)
    like_table = np.median(script.surface, axis=(0, 1)) + offset / np.abs(offset).max() * rng.uniform(14, 28)
    first, second = rng.permutation(4)[:2]
    script.players[first] = (tuple(like_table.clip(0, 255)), script.players[first][1])
    script.players[second] = (script.players[second][0], tuple(np.multiply(script.printing.paper, 0.97)))


def meddle(script, deck, steps):
    """Play the steps on a table that is laid out, dealing again after each take. Returns the settled tables."""
    rng, tables, time = script.rng, [(0, script.table)], 1.4

    def pause(end):
        if script.table != tables[-1][1]:
            tables.append((end, script.table))
        return end + 1.3

    for step in steps:
        seat, [card] = int(rng.integers(4)), some(script, 1)
        if step in ("take", "pile"):
            time = pause(script.take(time, some(script, 3), seat, to_pile=step == "pile"))
            time = pause(script.tidy(time, some(script, 1)[0], seat, to_free_slot=True)) if rng.random() < 0.3 else time
        elif step == "face down":
            dealt = deck[-3:]
            script.deal(time, dealt, seat)
            time = pause(script.turn_up(script.arms[-1].path[-2][0] - 0.3, dealt, (seat + 1) % 4))
            deck = deck[:-3]
            continue
        elif step == "cut":
            time = pause(script.cut(time, some(script, 3)))
        elif step in ("shaded take", "leaning take"):
            time = _take_while_another_stays(script, time, seat, step == "shaded take", pause)
        actions = {
            "rest": (script.rest_hand, card, seat, rng.uniform(1, 5)),
            "long rest": (script.rest_hand, card, seat, 25),
            "swap": (script.swap, card, deck[-1], seat),
            "tidy": (script.tidy, card, seat),
            "slide": (script.slide, card, seat),
            "carry": (script.carry_through, deck[-1], seat),
            "show": (script.show, deck[-1], seat, 1.5),
            "shadow": (script.cast_shadow, card, seat, 3),
            "bump": (script.bump,),
            "quarter turn": (script.turn_camera, 1),
            "half turn": (script.turn_camera, 2),
            "lights": (script.change_lights,),
            "lamp": (script.switch_lamp,),
            "cover": (script.cover_camera, 1.5),
        }
        action, *arguments = actions.get(step, (script.deal, deck[-3:], seat))
        time = pause(action(time, *arguments))
        deck = [card for card in deck if card not in script.table]
    script.duration = time
    return tables


def _take_while_another_stays(script, time, seat, as_shadow, pause):
    """A shadow lies over a card that is taken, or another player's hand lies beside the layout."""
    cards, other = some(script, 3), (seat + 1) % 4
    if as_shadow:
        script.cast_shadow(time, cards[0], other, 0)
        staying = script.arms[-1]
        staying.path[2:] = []
    else:
        staying = script.arm(time, other)
        way = staying.shoulder / np.linalg.norm(staying.shoulder)
        staying.move(way * (max((script.where(card) @ way).max() for card in script.table) + 72))
    end = pause(script.take(staying.time + 1, cards, seat))
    staying.wait(end - staying.time)
    return staying.leave() + 1


def game_story(seed, beginner=False, hurried=False, wrong_share=0.12, most_takes=99, rules=None, **look):
    """A whole game at four seats. In a hurried one, grabs overlap each other and the deal."""
    script, variant = Script(seed, **look), HouseRules().changed({"beginner": beginner, **(rules or {})}).played
    rng, deck = script.rng, shuffled_deck(script, variant)
    script.lay_out([deck.pop() for _ in range(variant.layout)])
    if variant.last_card_down:
        script.face_down_until[deck[0]] = math.inf
    takes, time = [], 1.5

    def sets(cards):
        return [[cards[position] for position in found] for found in variant.find(cards)]

    def grab(start, cards, seat):
        end = script.take(start, cards, seat, to_pile=variant.is_take(cards) and rng.random() < 0.5)
        takes.append(Take(frozenset(cards), variant.is_take(cards), PLAYERS[seat], end))
        return end

    def deal(start, wanted, seat):
        cards = [deck.pop() for _ in range(min(len(deck), wanted))]
        return script.deal(start, cards, seat) if cards else start

    def refill(start, seat):
        return deal(start, variant.layout - len(script.slots), seat)

    while len(takes) < most_takes and ((found := sets(some(script, 21))) or deck):
        seat, other, dealer = (int(each) for each in rng.permutation(4)[:3])
        if not found:
            time = deal(time, variant.take, dealer) + 1.2
        elif rng.random() < wrong_share and not variant.is_take(cards := some(script, variant.take)):
            slots = [script.slot_of(card) for card in cards]
            time = script.deal(grab(time, cards, seat) + 1.5, cards, seat, slots) + 1.2
        else:
            end = grab(time, found[0], seat)
            second = sets(some(script, 21)) if hurried else []
            if second and rng.random() < 0.5:
                end = max(end, grab(time + 1, second[0], other))
            elif second:
                dealt = refill(end - 0.2, dealer)
                end = max(dealt, grab(end + 0.3, second[0], other))
            time = refill(end + (-0.2 if hurried else 0.9), dealer) + 1.2
            time = max(time, end + 1.2)
    script.duration = time + 2
    return script, takes


def race_story(seed, leads=(0.05, 0.15, 0.3, 0.6, -0.1, 0.9), **look):
    """Sets that two players reach for. Returns the script and the races."""
    script = Script(seed, **look)
    rng, deck = script.rng, shuffled_deck(script)
    script.lay_out([deck.pop() for _ in range(12)])
    races, time = [], 2
    for lead in leads:
        cards = some(script, 12)
        taken = [cards[position] for position in next(iter(STANDARD.find(cards)), range(3))]
        seat, rival = (int(each) for each in rng.permutation(4)[:2])
        end, touched = script.race(time, taken, seat, rival, lead)
        races.append(Race(frozenset(taken), PLAYERS[seat], PLAYERS[seat if lead > 0 else rival], touched, lead))
        time = script.deal(end + 1.5, [deck.pop() for _ in range(3)], seat) + 1.5
    script.duration = time
    return script, races
