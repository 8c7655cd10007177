"""Every screen passes axe, in light and in dark, and fits the narrowest phone."""

import pytest

from tests.support.browsing import browser
from tests.support.staging import staging
from tests.support.tour import PARTS, PHONE, store_history

AXE = pytest.importorskip("axe_playwright_python.base", reason="axe is not installed").AXE_SCRIPT
# A framed page is also looked at alone.
SERIOUS_FAULTS = """async (rules) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false, ...rules });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ target }) => `${id}: ${target}`));
}"""
# The banner's words shrink to fit in the frame after a change of size.
LAID_OUT = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
SPILLING = """() => [document.documentElement, ...document.querySelectorAll("dialog[open], button, .ruling td")]
  .filter((each) => each.scrollWidth > each.clientWidth + 2 && !each.closest("#seats, .cards"))
  .map((each) => `too wide: ${each.id || each.textContent.trim().slice(0, 30)}`)"""


@pytest.fixture(scope="module")
def open_page():
    with browser() as opener:
        yield lambda *arguments, **options: opener(*arguments, reduced_motion="reduce", **options)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    store_history(folder := tmp_path_factory.mktemp("games"))
    return folder


@pytest.mark.parametrize("part", PARTS)
def test_axe_finds_no_serious_fault_and_nothing_spills(open_page, games, part):
    faults = {}
    with staging(games) as stage:
        for name, page in PARTS[part](open_page, stage):
            if not page.evaluate("Boolean(window.axe)"):
                page.evaluate(AXE)
            found = page.evaluate(SERIOUS_FAULTS, {})
            page.emulate_media(color_scheme="dark")
            page.set_viewport_size({"width": 320, "height": 568})
            page.evaluate(LAID_OUT)
            found += page.evaluate(SERIOUS_FAULTS, {"runOnly": ["color-contrast", "scrollable-region-focusable"]})
            found += page.evaluate(SPILLING)
            page.emulate_media(color_scheme="light")
            page.set_viewport_size(PHONE)
            page.evaluate(LAID_OUT)
            faults |= {name: found} if found else {}
        for context in page.context.browser.contexts:
            context.close()
    assert not faults, "\n".join(f"{name}: {found}" for name, found in faults.items())
