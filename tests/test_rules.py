"""House rules, their file, and players' names."""

import unicodedata

import pytest

from setvision import SetvisionError
from setvision.cli.game_options import read_rules
from setvision.referee.party import first_setup
from setvision.referee.players import checked_players, matching
from setvision.referee.rules import HouseRules


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file(tmp_path, encoding):
    path = tmp_path / "rules.toml"
    path.write_bytes('penalty = "Sit out"\r\nwait-for-deal = true\r\n[handicap]\r\n"Zoë" = 4\r\n'.encode(encoding))
    assert HouseRules().changed(read_rules(path)) == HouseRules("sit-out", True, {"Zoë": 4})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('penalti = "none"', 'Did you mean "penalty"'),
        ('penalty = "jail"', "point, sit-out or none"),
        ('beginner = "yes"', "true or false"),
        ("hint_after = nan", "seconds"),
        ("handicap = 5", "name and seconds"),
        ("penalty: none", "line 1"),
        ("handicap = { Mary Ann = 5 }", 'names in straight quotes.*"Mary Ann"'),
        ("[handicap]\nO'Brien = 5", "line 2.*quotes"),
        ("hint_after = " + "9" * 5000, "too long"),
        ("hint_after = 0x" + "f" * 5000, "seconds"),
        ("penalty = [0x" + "f" * 5000 + "]", "too long"),
        ('quick_start = "green ovals"', "one word"),
        ('variant = "superset"', "set or ultraset"),
        ("buzz_seconds = 0", "from 1 to 60"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_rule_is_named(tmp_path, text, named):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(SetvisionError, match=named):
        read_rules(tmp_path / "rules.toml")


@pytest.mark.parametrize(
    "rules", [{"beginner": True, "quick_start": "red"}, {"variant": "UltraSet", "last_card_down": True}]
)
def test_rules_that_cannot_go_together(rules):
    with pytest.raises(SetvisionError, match="Choose one"):
        first_setup([], rules)


@pytest.mark.parametrize(("word", "count"), [("Green", 27), ("orange", 27), ("two", 27), (3, 27), ("ovals", 27)])
def test_a_quick_start_fixes_any_one_feature(word, count):
    variant = HouseRules().changed({"quick_start": word}).played
    assert (len(variant.deck()), variant.layout) == (count, 9)
    assert HouseRules(beginner=True).played.layout == 12


@pytest.mark.parametrize("typed", ["zoë", " ZOË ", unicodedata.normalize("NFD", "Zoë"), "Zo\u200bë", "\uff3aoë"])
def test_a_name_matches_whatever_its_case_or_form(typed):
    assert matching(typed, ["Zoe", "Zoë"]) == "Zoë"
    assert first_setup(["Zoë"], {"handicap": {typed: 4}}).rules["handicap"] == {"Zoë": 4}
    with pytest.raises(SetvisionError, match="Two players"):
        checked_players(["Zoë", typed])


@pytest.mark.parametrize("name", ["", " ", "\u200b", "\u3164", "\u2800\ufe0f", "\u0301", "a\nb", "x" * 41, 5])
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(SetvisionError, match="name"):
        checked_players([name])
