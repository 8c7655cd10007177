import http.client
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from setvision import parse_card
from setvision.geometry import scaled_about_centre
from setvision.pictures.encoding import as_jpeg
from setvision.table.seen import known_card
from setvision.table.table import Table
from setvision.web.payloads import table_payload
from setvision.web.requests import MAX_FRAME_MB, MAX_PHOTO_MB
from tests.conftest import NO_SET_CODES, cards_of
from tests.support.serving import serving, wait_until
from training.render.tables import render_table

NO_CARDS = {"width": 9, "height": 9, "cards": [], "faceDown": [], "unread": [], "pictureWarnings": []}


@pytest.fixture(scope="module")
def server():
    with serving("--no-record") as served:
        yield served


def test_api_find_answers_as_the_command_does(server, cli, busy_photo):
    status, answer = server.ask("/api/find", busy_photo.read_bytes())
    assert (status, answer) == (200, {**cli("find", "--json", busy_photo).json[0], "source": "upload"})
    assert "sets" not in server.ask("/api/find?hint=0", busy_photo.read_bytes())[1]


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}])
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.ask("/", **headers)[0] == server.ask("/api/find", b"x", **headers)[0] == 403
    assert server.ask("/", Origin=server.url)[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "reason"),
    [
        ("/api/find", b"", "empty"),
        ("/api/find", b"plain text", "not a picture"),
        ("/api/find?hint=7", b"x", "hint"),
        ("/page/judge", b"[1", "JSON"),
        ("/page/judge", {"table": {**NO_CARDS, "cards": [{"id": 1}]}, "ids": [1, 2, 3]}, "not cards"),
        ("/page/judge", {"table": NO_CARDS, "ids": []}, "3 cards"),
        ("/page/correct", {"table": NO_CARDS, "card": {"number": 9}}, "four features"),
        ("/page/puzzle", {"kind": 9}, "kind"),
        ("/page/live?variant=snap", b"x", "ultraset"),
        ("/page/live", as_jpeg(np.zeros((1, 1, 3), np.uint8), 1), "1 x 1"),
        ("/static/../app.py", None, "no page"),
    ],
)
def test_bad_requests_get_a_plain_reason(server, path, body, reason):
    status, answer = server.ask(path, body)
    assert 400 <= status < 500
    assert reason in answer["error"]


def test_an_upload_over_the_limit_is_refused_while_it_arrives(server):
    announced = server.connect()
    announced.request("POST", "/api/find", headers={"Content-Length": str((MAX_PHOTO_MB << 20) + 1)})
    endless = server.connect()
    endless.request("POST", "/page/live", headers={"Transfer-Encoding": "chunked"})
    for _ in range(MAX_FRAME_MB + 1):
        endless.send(b"100000\r\n" + bytes(1 << 20) + b"\r\n")
    for connection in (announced, endless):
        assert connection.getresponse().status == 413
        connection.close()


@pytest.mark.parametrize(("path", "sent"), [("/page/live", (MAX_FRAME_MB << 20) - 1), ("/page/photo", 1000)])
def test_stalled_uploads_keep_nobody_out(server, busy_photo, path, sent):
    stalled = [server.connect() for _ in range(8)]
    for connection in stalled:
        connection.request("POST", path, bytes(sent), {"Content-Length": str(sent + 1)})
    assert server.ask(path, busy_photo.read_bytes())[0] == 200
    for connection in stalled:
        connection.close()


def test_a_person_gets_a_page_where_a_program_gets_json(server):
    for path, headers, reason in (
        ("/nowhere", {}, b"no page"),
        ("/api/find", {}, b"no page"),
        ("/", {"Host": "a"}, b"not"),
    ):
        status, page = server.ask(path, Accept="text/html,*/*", **headers)
        assert status in (403, 404, 405)
        assert page.startswith(b"<!doctype html>")
        assert reason in page.split(b"<h1>")[1]


def test_a_crowd_gets_right_answers_or_busy(server, busy_photo):
    with ThreadPoolExecutor(20) as crowd:
        answers = list(crowd.map(lambda _: server.ask("/api/find", busy_photo.read_bytes()), range(20)))
    assert all(
        len(answer["sets"]) == 14 if status == 200 else (status, "busy" in answer["error"]) == (503, True)
        for status, answer in answers
    )
    assert any(status == 200 for status, _ in answers)


def test_live_forgets_a_table_that_it_stopped_seeing(server, busy_photo, no_set_photo):
    def watch(photo):
        return server.ask("/page/live?viewer=a&reveal", photo.read_bytes())[1]

    wait_until(lambda: watch(busy_photo).get("reveal", {}).get("count") == 14)
    time.sleep(1.1)
    answers = []
    wait_until(lambda: answers.append(watch(no_set_photo)) or "reveal" in answers[-1])
    assert answers[-1]["reveal"]["count"] == 0


def test_a_card_lost_in_glare_keeps_live_from_saying_no_set(server):
    table = render_table(cards_of(NO_SET_CODES)[:12], seed=5)
    glare = np.array(scaled_about_centre(table.corners[5].tolist(), 0.95), np.int32)
    frame, answers = as_jpeg(cv2.fillPoly(table.picture_bgr, [glare], (255, 255, 255)), 1280), []
    wait_until(lambda: answers.append(server.ask("/page/live?viewer=b&reveal", frame)[1]) or "claim" in answers[-1])
    last = answers[-1]
    assert (len(last["cards"]) + len(last["unread"]), last["claim"]["verdict"]) == (12, "unsure")


def test_an_ultraset_is_linked_by_a_card_of_the_tables_own_edition(server):
    names = (
        "1 red solid oval",
        "1 green solid squiggle",
        "1 green solid oval",
        "1 red solid squiggle",
        "2 red solid rectangle",
    )
    outline = ((0, 0), (9, 0), (9, 9), (0, 9))
    cards = tuple(known_card(number + 1, parse_card(name), outline) for number, name in enumerate(names))
    asked = {"table": table_payload(Table(size_wh=(9, 9), cards=cards)), "ids": [1, 2, 3, 4]}
    [link] = server.ask("/page/judge?variant=ultraset", asked)[1]["evidence"]["needs"]
    assert link["name"] == "one solid purple rectangle"


def test_the_address_variant_and_colour_name_that_serve_is_given(busy_photo):
    options = ("--lan", "--address", "Table.example", "--variant", "UltraSet", "--colour-name", "orange")
    with serving(*options) as served:
        assert served.printed_address.startswith(f"https://table.example:{served.port}/?token=")
        host = {"Authorization": f"Bearer {served.token}", "Host": f"table.example:{served.port}"}
        assert served.ask("/page/terms", **host) == (200, {"variant": "ultraset"})
        answer = served.ask("/api/find", busy_photo.read_bytes(), **host)[1]
        assert {len(ids) for ids in answer["sets"]} == {4}
        assert {card["colour_name"] for card in answer["cards"] if card["colour"] == "red"} == {"orange"}
        assert len(served.ask("/api/find?variant=set", busy_photo.read_bytes(), **host)[1]["sets"]) == 14


@pytest.mark.parametrize("address", ["", "http://table.example:8000", "192.168.1.999", "0.0.0.0", "my laptop"])
def test_an_address_that_is_none_is_refused(cli, address):
    assert cli("serve", "--lan", "--address", address).refused("--address", "such as")


def test_an_address_needs_a_lan(cli):
    assert cli("serve", "--address", "127.0.0.1").refused("--lan")


def test_a_port_in_use(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli("serve", "--port", taken.getsockname()[1]).refused("in use", "--port")


def test_photos_are_not_kept(busy_photo, data_folder):
    with serving() as served:
        assert (
            served.ask("/page/photo", busy_photo.read_bytes())[0]
            == served.ask("/page/live", busy_photo.read_bytes())[0]
            == 200
        )
    assert not data_folder.exists()


def test_on_a_lan_every_route_needs_a_token_and_a_player_is_no_host(busy_photo):
    with serving("--lan") as served:
        for path in ("/", "/play", "/static/main.js", "/page/board", "/api/find"):
            assert served.ask(path)[0] == served.ask(f"{path}?token=guess")[0] == 401
        host = {"Authorization": f"Bearer {served.token}"}
        player = {"Authorization": "Bearer " + served.ask("/page/invitation", **host)[1]["address"].split("token=")[1]}
        assert served.ask("/page/live", busy_photo.read_bytes(), **host)[0] == 200
        assert served.ask("/play", **player)[0] == served.ask("/static/main.js", **player)[0] == 200
        for path in ("/api/find", "/page/live", "/page/photo"):
            assert served.ask(path, {}, **player)[0] == 403
        assert served.ask("/", **player)[0] == 307
        assert b"Scan the QR code" in served.ask("/", Accept="text/html")[1]

        plain = http.client.HTTPConnection("127.0.0.1", served.port, timeout=60)
        plain.request("GET", f"/?token={served.token}")
        response = plain.getresponse()
        assert (response.status, response.getheader("Location")) == (307, f"{served.url}/?token={served.token}")
        assert response.getheader("Set-Cookie") is None
        plain.close()


def test_the_pairing_is_private_survives_a_restart_and_can_be_reset(data_folder):
    def pairing(*options):
        with serving("--lan", *options) as served:
            return served.token, (data_folder / "pairing" / "certificate.pem").read_bytes()

    first = pairing()
    assert pairing() == first
    assert not set(pairing("--reset-pairing")) & set(first)
    if sys.platform != "win32":
        assert {path.stat().st_mode & 0o777 for path in (data_folder / "pairing").iterdir()} == {0o600}
