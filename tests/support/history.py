"""A family's tidying of its games in History, which the served page and the site both go through."""

import shutil
from pathlib import Path

from setvision.cli.main import main
from tests.support.browsing import expect, press

OLD_RECORD = Path(__file__).parents[1] / "fixtures" / "record-v2"


def move_rename_and_delete(page, folder):
    """The page holds one game, in which Ada has played. It is left with none."""
    computer, sheet, shelf = folder / "computer", page.locator("#sheet"), page.locator("#stored-games")
    games = shelf.locator(".game")

    def give(path):
        with page.expect_file_chooser() as choosing:
            press(shelf, "Import")
        choosing.value.set_files(path)

    page.get_by_role("link", name="History").click()
    press(page, "Games")
    expect(games).to_have_count(1)
    with page.expect_download() as saved:
        press(shelf, "Export all")
    shutil.copytree(OLD_RECORD, computer / "older")
    assert main(["games", "import", str(saved.value.path()), "--record", str(computer)]) == 0
    assert main(["games", "export", str(folder / "both.zip"), "--record", str(computer)]) == 0
    give(OLD_RECORD / "table-001.jpg")
    expect(page.get_by_text("no zip of games")).to_be_visible()
    give(folder / "both.zip")
    expect(shelf).to_contain_text("Added 1 game. Left out 1 game")

    page.evaluate("localStorage.setItem('best pairs Ada', 9), localStorage.setItem('another site', 1)")
    press(shelf, "Rename a player")
    sheet.get_by_label("Player").select_option("Ada")
    sheet.get_by_label("New name").fill("<b>Eve</b>")
    press(sheet, "Rename")
    expect(games.filter(has_text="<b>Eve</b>")).to_have_count(2)
    press(games.last, "Report")
    expect(page.frame_locator("#sheet iframe").locator("body")).to_contain_text("<b>Eve</b>")
    press(sheet, "Close")

    press(games.last, "Delete")
    press(sheet, "Delete only pictures and sound")
    expect(games.last).to_contain_text("no pictures")
    press(games.last, "Delete")
    press(sheet, "Delete for good")
    expect(games).to_have_count(1)
    assert page.evaluate("localStorage.getItem('best pairs <b>Eve</b>')") == "9"
    press(shelf, "Delete everything")
    press(sheet, "Delete for good")
    expect(shelf).to_contain_text("No games yet")
    page.wait_for_function(
        "() => !localStorage.getItem('best pairs <b>Eve</b>') && localStorage.getItem('another site')"
    )
