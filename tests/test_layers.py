"""Each part imports only the parts above it, and the first ones need no pictures."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "setvision"
PURE = ["errors", "wording", "geometry", "game", "table", "tracking", "referee", "coach"]
LAYERS = [*PURE, "files", "pictures", "vision", "video", "watching", "overlay", "record", "play", "api"]
LAYERS += ["window", "web", "standalone", "cli"]
MODULES = [path for path in PACKAGE.rglob("*.py") if not (path.parent == PACKAGE and path.name.startswith("__"))]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = {*LAYERS[: LAYERS.index(layer) + 1], "__version__"}
    banned = {
        "torch",
        "training",
        "tests",
        *(("cv2", "numpy", "PIL", "skimage", "os", "pathlib", "time") if layer in PURE else ()),
    }
    for path in (path for path in MODULES if path.relative_to(PACKAGE).parts[0].removesuffix(".py") == layer):
        for top, *rest in imports_of(path):
            assert top not in banned, path
            assert top != "setvision" or rest[0] in allowed, path


def test_every_module_is_in_a_layer():
    assert {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in MODULES} == set(LAYERS)
