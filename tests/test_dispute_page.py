"""Settling an argument on the page, in a real Chromium with its fake camera and microphone."""

import base64
import re

import cv2
import numpy as np
import pytest

from setvision.record.sound import as_wav
from tests.support.browsing import as_camera_film, browser, expect, in_view, press
from tests.support.disputes import NORTH, SHOUT_AT, shout, store_disputed_game
from tests.support.game_page import start_filming
from tests.support.serving import serving, wait_until

SHOUT_EVERY = 1.5
BITS, BITS_ACROSS = 16, 32

# Writes the page's clock into each frame as it is grabbed, and notes when each shout enters the microphone.
# It hears through a reader of its own, and shares no code with the page.
WITNESS = f"""
window.witness = {{ microphones: [], shouts: [], lag: Infinity }};
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (source, ...rest) {{
  const ticks = Math.round(performance.now() / 10);
  draw.call(this, source, ...rest);
  for (let bit = 0; source instanceof HTMLVideoElement && bit < {BITS}; bit++) {{
    this.fillStyle = (ticks >> bit) & 1 ? "#fff" : "#000";
    this.fillRect(bit * this.canvas.width / {BITS_ACROSS}, 0, this.canvas.width / {BITS_ACROSS}, 12);
  }}
}};
async function hear(track) {{
  const reader = new MediaStreamTrackProcessor({{ track, maxBufferSize: 6000 }}).readable.getReader();
  for (let loudAt = -Infinity, piece; (piece = (await reader.read()).value); piece.close()) {{
    const [time, samples] = [piece.timestamp / 1e6, new Float32Array(piece.numberOfFrames)];
    piece.copyTo(samples, {{ planeIndex: 0, format: "f32-planar" }});
    witness.lag = Math.min(witness.lag, performance.now() / 1000 - time - piece.duration / 1e6);
    witness.heardUntil = time + witness.lag;
    if (!samples.some((sample) => sample > 0.1)) continue;
    if (time - loudAt > 0.5) witness.shouts.push(time);
    loudAt = time;
  }}
}}
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {{
  if (wanted.audio && witness.unplugged) throw new DOMException("", "NotFoundError");
  const stream = await open(wanted);
  for (const track of stream.getAudioTracks()) {{
    witness.microphones.push(track);
    hear(track);
  }}
  return stream;
}};
"""

VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.assign(speechSynthesis, {
  getVoices: () => [
    { name: "far", lang: "en-US", localService: false, default: true },
    { name: "french", lang: "fr-FR", localService: true },
    { name: "near", lang: "en-GB", localService: true },
  ],
  speak: ({ text, voice }) => text && spoken.push([voice.name, text]),
});
"""


def opened_with(open_page, url, script):
    page = open_page("about:blank")
    page.add_init_script(f"if (location.protocol === 'http:') {{ {script} }}")
    page.goto(url)
    return page


def wrong_call(served):
    assert served.ask("/page/act", {"action": "wrong-call", "player": "Ada"})[0] == 200


def page_clock_in(served, call, index):
    [picture] = served.ask("/page/replay-frames", {"call": call, "indices": [index], "sharp": True})[1]["pictures"]
    grey = cv2.imdecode(np.frombuffer(base64.b64decode(picture.split(",")[1]), np.uint8), cv2.IMREAD_GRAYSCALE)
    return sum(int(grey[3, round((bit + 0.5) * grey.shape[1] / BITS_ACROSS)] > 127) << bit for bit in range(BITS)) / 100


def shout_errors(served, page, call):
    """For each shout in the replay, the seconds by which it comes after the picture of its moment."""
    replay = served.ask("/page/replay", {"call": call})[1]
    starts = [page_clock_in(served, call, index) - frame["time"] for index, frame in enumerate(replay["frames"])]
    loud = np.flatnonzero(np.array(replay["waveform"]) > 0.3) * replay["waveform_step"]
    shown = loud[np.diff(loud, prepend=0) > 0.5] + np.median(starts)
    made = np.array(page.evaluate("witness.shouts.map((time) => time + witness.lag)"))
    return [min(time - made, key=abs) for time in shown]


def test_a_shout_is_at_its_moment_in_the_replay_and_nothing_is_recorded_while_sound_is_off(tmp_path, data_folder):
    (sound := tmp_path / "shouts.wav").write_bytes(as_wav(shout(SHOUT_EVERY, at=1)))
    film = as_camera_film(tmp_path / "camera.mjpeg", 0.1, lead_in=1, hold=0)
    with serving("--players", "Ada,Ben") as served, browser(film, sound) as open_page:
        page, asked = opened_with(open_page, f"{served.url}/#game", WITNESS), []
        page.on("request", lambda request: asked.append(request.url))
        switch, sign = page.get_by_label("Record sound for replays"), page.get_by_text("Listening", exact=True)
        start_filming(page)
        served.ask("/page/act", {"action": "start"})
        wait_until(lambda: served.ask("/page/board")[1]["phase"] == "playing")
        wrong_call(served)
        assert served.ask("/page/replay", {"call": 1})[1]["waveform"] == []
        assert page.evaluate("witness.microphones.length") == 0
        assert not [url for url in asked if "/page/sound" in url] and not sign.is_visible()

        press(page, "More", "Camera")
        switch.check()
        expect(sign).to_be_visible()
        assert in_view(sign) and sign.bounding_box()["height"] < 40
        wait_until(lambda: served.ask("/page/board")[1]["listening"])
        wait_until(lambda: page.evaluate("witness.shouts.length") >= 4)
        wrong_call(served)
        wrong_call(served)
        ruled = page.evaluate("performance.now() / 1000")
        wait_until(lambda: page.evaluate("witness.heardUntil") > ruled + 2)
        switch.uncheck()
        expect(sign).to_be_hidden()
        assert page.evaluate("witness.microphones.map((track) => track.readyState)") == ["ended"]
        assert not list(data_folder.rglob("*.wav"))

        errors = shout_errors(served, page, 2)
        assert errors and abs(np.median(errors)) <= 0.1, errors
        assert [path.parent.name for path in data_folder.rglob("*.wav")] == ["replay-002"]

        page.evaluate("witness.unplugged = true")
        switch.click()
        expect(page.get_by_text("This device has no microphone.")).to_be_visible()
        expect(switch).not_to_be_checked()
        page.evaluate("witness.unplugged = false")
        switch.check()
        expect(sign).to_be_visible()
        press(page, "Stop filming")
        expect(switch).not_to_be_checked()
        assert page.evaluate("witness.microphones.map((track) => track.readyState)") == ["ended"] * 2


@pytest.fixture
def disputed(tmp_path):
    with serving("--resume", "--record", store_disputed_game(tmp_path)) as served, browser() as open_page:
        yield served, opened_with(open_page, f"{served.url}/#game", VOICES)


def test_a_contested_take_is_awarded_in_one_tap_and_not_before(disputed):
    _, page = disputed
    offer, take = page.get_by_role("group", name="Who was first"), page.locator("#calls li").last
    expect(offer).to_contain_text(f"{NORTH} touched first, by 0.3 seconds. South has the point.")
    expect(take).to_contain_text("South")
    press(offer, f"Award to {NORTH}")
    expect(take).to_contain_text(NORTH)
    expect(offer).to_be_hidden()


def test_a_stored_take_is_replayed_on_a_slow_link_and_awarded_aloud(disputed):
    served, page = disputed
    dialog = page.get_by_role("dialog")
    clock = dialog.locator(".clock")

    press(page, "Replay 2")
    expect(dialog).to_contain_text("There is no replay of that.")
    expect(dialog.locator(".ruling img")).to_have_count(3)
    expect(dialog.locator(".ruling tr.broken mark")).to_have_count(1)
    press(dialog, "Why?")
    expect(dialog.locator("li.broken")).to_contain_text(re.compile("two .* and one "))
    press(dialog, "Close")

    held = []

    def hold_the_second(route):
        held.append(route)
        if len(held) != 2:
            route.continue_()

    page.route("**/page/replay-frames", hold_the_second)
    press(page, "Replay 1")
    expect(dialog.locator(".finding")).to_have_text(f"{NORTH} touched first, by 0.3 seconds.")
    expect(clock).to_have_text("2.00 s")
    dialog.get_by_text("Look closer").click()
    press(dialog, "South buzzes 1.50 s")
    expect(clock).to_have_text("2.00 s")  # That frame has not come, and the clock does not pretend that it has.
    wait_until(lambda: page.wait_for_timeout(10) or len(held) == 2)
    held[1].abort()
    expect(clock).to_have_text("1.50 s")
    expect(dialog.locator(".loading")).to_be_empty()

    strip, wave = dialog.get_by_role("slider"), dialog.get_by_role("img", name="The sound's waveform")
    strip.press("ArrowRight")
    expect(clock).to_have_text("1.60 s")
    wave.click(position={"x": wave.bounding_box()["width"] * (SHOUT_AT + 0.05) / 3.9, "y": 20})
    expect(clock).to_have_text("1.40 s")
    expect(dialog.locator("audio")).to_have_attribute("src", re.compile("^blob:"))
    press(dialog, "Play")
    expect(clock).to_have_text("3.90 s")
    assert dialog.locator("audio").evaluate("(audio) => audio.played.start(0)") == pytest.approx(SHOUT_AT, abs=0.1)
    press(dialog, "First touch")
    expect(clock).to_have_text("2.00 s")

    award = dialog.get_by_role("button", name=f"Award to {NORTH}")
    assert in_view(award) and in_view(dialog.get_by_role("img", name="The replay"))
    award.click()
    expect(dialog).to_be_hidden()
    assert served.ask("/page/board")[1]["calls"][0]["player"] == NORTH
    wait_until(lambda: any(NORTH in text for _, text in page.evaluate("spoken")))
    assert {voice for voice, _ in page.evaluate("spoken")} == {"near"}

    press(page, "More", "Mute")
    page.reload()
    press(page, "Replay 1")
    press(dialog, "Award to South")
    expect(page.locator("#calls li").last).to_contain_text("South")
    assert page.evaluate("spoken") == []
