"""Choosing the lens, zoom and torch, as both kinds of page must allow. The cameras are Chromium's two fake ones."""

from tests.support.browsing import expect, press

TWO_CAMERAS = "--use-fake-device-for-media-stream=device-count=2"

# Those cameras zoom, but have no torch. The first is given one.
_WITH_A_TORCH = """() => {
  const track = MediaStreamTrack.prototype, { getCapabilities, applyConstraints } = track;
  track.getCapabilities = function () { return { ...getCapabilities.call(this), torch: this.label.endsWith("0") }; };
  track.applyConstraints = function ({ advanced }) {
    this.isLit = advanced.some(({ torch }) => torch);
    return applyConstraints.call(this, { advanced: advanced.filter((wish) => !("torch" in wish)) });
  };
  window.filming = () => [...document.querySelectorAll("video")].map((video) => video.srcObject?.getTracks()[0])
    .find((track) => track?.readyState === "live");
}"""


def choose_lens_zoom_and_torch(page):
    lens, zoom, torch = (page.get_by_label(name).locator("visible=true") for name in ("Lens", "Zoom", "Torch"))
    context = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    allowed = {"permissions": ["videoCapture", "cameraPanTiltZoom"], "browserContextId": context}
    page.context.browser.new_browser_cdp_session().send("Browser.grantPermissions", allowed)
    page.evaluate(_WITH_A_TORCH)
    page.get_by_role("link", name="Live").click()
    expect(page.locator(".lens:visible")).to_have_count(0)
    press(page, "Start the camera")
    torch.check()
    page.wait_for_function("() => filming().isLit")

    lens.select_option(index=1)
    page.wait_for_function("() => filming()?.label.endsWith('1')")
    expect(torch).to_have_count(0)
    zoom.fill("250")
    page.wait_for_function("() => filming().getSettings().zoom === 250")

    page.get_by_role("link", name="Game").click()
    page.wait_for_function("() => !filming()")
    press(page, "Film with this device")
    page.wait_for_function("() => filming()?.label.endsWith('1') && filming().getSettings().zoom === 250")
    expect(zoom).to_have_value("250")
    press(page, "Stop filming")
    expect(lens).to_have_count(0)
    expect(page.get_by_role("button", name="Stop filming")).to_have_count(0)  # The referee notices a moment later.
