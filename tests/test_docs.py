"""Run the commands and the Python in the docs, and follow their links."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from setvision.files import SAMPLE_PHOTO, shipped
from setvision.video.video_file import VideoFile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """The files that the docs name. A short film stands in for every source, and nothing waits for a person."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos").mkdir()
    for name in ("table.jpg", "my-photo.jpg", "photos/table.jpg"):
        shutil.copy(shipped(SAMPLE_PHOTO), name)
    (tmp_path / "rules.toml").write_text(blocks(ROOT / "docs/games.md", "toml")[0])
    film = cv2.VideoWriter("game.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 10, (1400, 1000))
    for _ in range(10):
        film.write(cv2.imread("table.jpg"))
    film.release()
    monkeypatch.setattr("setvision.cli.live_run.open_source", lambda _: VideoFile(Path("game.mp4")))
    monkeypatch.setattr("setvision.web.server.Server.run", lambda *_: None)
    monkeypatch.setattr("setvision.standalone.site.write_site", lambda *_: 0)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_commands(page, cli, users_folder):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, command, *arguments = shlex.split(line, comments=True)
        assert program in ("setvision", "./run")
        if command != "test":
            extra = {"serve": ["--port", "0"], "watch": ["--no-window"], "referee": ["--no-window"]}.get(command, [])
            ran = cli(command, *arguments, *extra)
            claim_fails = command == "check" and ran.out.startswith(("Not a", "There is a"))
            assert ran.code == claim_fails, (line, ran.err)


def test_the_python_for_photos(users_folder):
    exec(blocks(ROOT / "docs/api.md", "python")[0], {})
    assert Path("sets.png").exists()


def test_the_python_for_games(users_folder, capsys):
    shutil.copytree(ROOT / "sample_images", "sample_images")
    [example] = blocks(ROOT / "docs/python-games.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == blocks(ROOT / "docs/python-games.md", "text")[0].splitlines()


def test_the_python_passes_mypy(tmp_path):
    pytest.importorskip("mypy", reason="it comes with the lint extra")
    examples = [block for page in PAGES for block in blocks(page, "python")]
    for number, example in enumerate(examples):
        (tmp_path / f"example_{number}.py").write_text(example)
    ran = subprocess.run([sys.executable, "-m", "mypy", tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "models/README.md"], ids=lambda page: page.name
)
def test_links(page):
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text("utf-8"))
    ):
        file = file or page.name
        assert (page.parent / file).is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
