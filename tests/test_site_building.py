"""What `setvision site` refuses, and what the source must keep to so that it runs in a browser."""

import ast
import re
import subprocess
from pathlib import Path

import pytest

from setvision.standalone import runtime, site
from tests.support.cv2_cases import CASES
from tests.support.cv2_uses import names_used

PACKAGE = Path(__file__).parents[1] / "setvision"
BINDING = PACKAGE / "standalone/stand_ins/cv2.py"


def test_every_cv2_function_that_the_page_reaches_is_bound_and_tried():
    bound = {node.name for node in ast.parse(BINDING.read_text("utf-8")).body if isinstance(node, ast.FunctionDef)}
    used = names_used()
    unbound = {name: file for name, file in used.items() if not name.isupper() and name not in {*bound, "dnn", "error"}}
    assert "warpPerspective" in used
    assert not unbound, f"Bind these in {BINDING}, as its docstring says, or use functions that it has."
    untried = {name for name in bound if name[0] != "_" and f"cv2.{name}(" not in "".join(CASES)}
    assert not untried, "Add a line for each to tests/support/cv2_cases.py."


def test_the_page_reaches_its_routes_through_one_file():
    direct = re.compile(r"""(?<![.\w])(?<!async )fetch\(|(src|href|action)\b\W{1,4}/\w|["'`]/static/""")
    scripts = [path for path in (PACKAGE / "web/static").rglob("*.js") if path.name != "place.js"]
    found = [path.name for path in scripts if direct.search(path.read_text("utf-8"))]
    assert not found, "A site has no server. Use request(), place.js's send() and showPage(), or saving.js."


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SETVISION_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(runtime.shutil, "which", str)
    return tmp_path / "cache"


def test_others_files_are_never_written_over(cli, tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    assert cli("site", tmp_path).refused("holds other files")
    assert cli("site", tmp_path / "index.html").refused("it is a file")
    assert (tmp_path / "index.html").read_text() == "Mine"


def test_without_node_or_the_network_it_says_so(cli, tmp_path, empty_cache, monkeypatch):
    def offline(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(runtime.subprocess, "run", offline)
    ran = cli("site", tmp_path / "site")
    assert (ran.code, "needs the network" in ran.err.splitlines()[-1]) == (2, True)
    monkeypatch.setattr(runtime.shutil, "which", lambda _: None)
    assert cli("site", tmp_path / "site").refused("Node.js")
    assert not (tmp_path / "site").exists()


def test_a_package_with_another_hash_is_not_used(cli, tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(runtime.subprocess, "run", lambda _, cwd, **__: Path(cwd, "package.tgz").write_text("Other"))
    ran = cli("site", tmp_path / "site")
    assert (ran.code, "expected hash" in ran.err) == (2, True)
    assert not [*(empty_cache / "site").iterdir()]


def test_a_new_build_removes_only_what_the_last_one_wrote(cli, tmp_path, empty_cache, monkeypatch):
    def build(content):
        monkeypatch.setattr(site.Packer, "packs", lambda _: [("python.wasm", content)])
        assert cli("site", folder).code == 0
        return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}

    monkeypatch.setattr(runtime, "fetch_all", lambda *_: None)
    monkeypatch.setattr(runtime.Package, "files", lambda *_: [])
    folder = tmp_path / "site"
    first = build(b"one")
    (folder / "CNAME").write_text("Mine")
    second = build(b"two")
    assert len(second) == len(first) + 1
    assert not [name for name in first & second if name.startswith(("v-", "packs/"))]
    assert build(b"one") == {*first, "CNAME"}
