"""The lens, zoom and torch on the page that a computer serves. tests/test_site.py tries them on the site."""

from tests.support.browsing import browser
from tests.support.lens import TWO_CAMERAS, choose_lens_zoom_and_torch
from tests.support.serving import serving


def test_they_are_offered_where_the_camera_has_them_and_remembered():
    with serving() as served, browser(flags=[TWO_CAMERAS]) as open_page:
        choose_lens_zoom_and_torch(open_page(served.url))
