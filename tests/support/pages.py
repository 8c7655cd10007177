"""Read a page that setvision wrote, with no browser."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

_VOID = {"meta", "link", "img"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, dict(attrs))
        if tag in _VOID:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def parsed(html):
    parser = _Parser()
    parser.feed(html)
    return parser.tree.close()


def part(page, name):
    return page.find(f".//*[@id='{name}']")


def classed(element, name):
    return [each for each in element.iter() if name in (each.get("class") or "").split()]


def text(element):
    return " ".join(" ".join(element.itertext()).split())


def faces(element):
    """The names of the drawn cards."""
    return [face.get("aria-label") for face in classed(element, "face")]


def tiles(element):
    return {text(tile[0]): text(tile[1]) for tile in classed(element, "tiles")[0]}
