"""Which of `cv2`'s names the site's Python uses."""

import ast
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_STARTS = ("setvision.standalone.bridge", "setvision.standalone.trial")
_ONLY_ON_A_COMPUTER = ("setvision.video.sources", "setvision.overlay.sheets")


def names_used():
    """Each name, with a module that uses it, in all that the bridge imports at once or later."""
    waiting, seen, used = list(_STARTS), set(_ONLY_ON_A_COMPUTER), {}
    while waiting:
        module = waiting.pop()
        path = _ROOT / f"{module.replace('.', '/')}.py"
        if module in seen or not path.is_file():
            continue
        seen.add(module)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                waiting += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
                used.update({alias.name: module for alias in node.names if node.module == "cv2"})
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "cv2":
                used[node.attr] = module
    return used
