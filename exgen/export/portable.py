"""A question's HTML made to survive in an LMS.

Neither LMS has exgen's style sheet, and Canvas drops inline SVG, data: pictures and <var>. So
styles go inline, and every figure becomes a file.
"""

import re
import unicodedata
from base64 import b64decode
from hashlib import sha256
from html import escape

_STYLES = {
    "frac": "display:inline-block;vertical-align:middle;margin:0 .1em;text-align:center",
    "row": "text-align:center",
    "figure": "text-align:center",
    "table": "margin:.5em auto;border-collapse:collapse;border-top:2px solid;"
    "border-bottom:2px solid",
    "thead": "border-bottom:1px solid",
    "th": "padding:.1em .6em;text-align:center",
    "td": "padding:.1em .6em;text-align:center",
    "img": "max-width:100%;vertical-align:middle;background:white",
}
_IN_ROW = "display:inline-block;vertical-align:middle;margin:.3em .7em"
_RENAMED = {"var": "i", "figure": "div", "figcaption": "div"}
_UNCLOSED = ("br", "hr", "img")
# A Moodle site that cleans all text drops `display`. These signs then show, and 9/14 is not 914.
_HIDDEN = '<span style="display:none">{}</span>'
_TOP = _HIDDEN.format("(") + '<span style="display:block">'
_BOTTOM = _HIDDEN.format(")/(") + '<span style="display:block;border-top:1px solid">'

_TAG = re.compile(r"<(/?)(\w+)([^>]*?)\s*/?>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_SVG = re.compile(r"<svg\b([^>]*)>.*?</svg>", re.DOTALL)
_DATA = re.compile(r'src="data:image/(\w+)[^;]*;base64,([^"]*)"')
_MATHEMATICAL_ITALIC = re.compile("[\U0001d434-\U0001d467ℎ]")
# It states exgen's marking of one question, which is not the LMS's.
_OWN_RULE = re.compile(r'<p class="rule">.*?</p>', re.DOTALL)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Portable:
    def __init__(self, folder: str) -> None:
        """`folder` is how the LMS refers to the files that come with a quiz."""
        self._folder = folder
        # By file name: all that `html` has met so far.
        self.pictures: dict[str, bytes] = {}

    def html(self, html: str) -> str:
        html = _OWN_RULE.sub("", xml_safe(html))
        return _restyled(_DATA.sub(self._picture, _SVG.sub(self._figure, html)))

    def pictures_in(self, html: str) -> dict[str, bytes]:
        names = re.findall(f'src="{re.escape(self._folder)}([^"]+)"', html)
        return {name: self.pictures[name] for name in names}

    def _figure(self, found: re.Match[str]) -> str:
        # A picture cannot use exgen's font, and not every device has mathematical italics.
        svg = _MATHEMATICAL_ITALIC.sub(
            lambda c: f'<tspan font-style="italic">{unicodedata.normalize("NFKC", c[0])}</tspan>',
            found[0],
        )
        label = dict(_ATTRIBUTE.findall(found[1])).get("aria-label", "")
        return f'<img alt="{label}" {self._source(svg.encode(), "svg")}>'

    def _picture(self, found: re.Match[str]) -> str:
        return self._source(b64decode(found[2]), found[1])

    def _source(self, data: bytes, kind: str) -> str:
        name = f"{sha256(data).hexdigest()[:16]}.{kind}"
        self.pictures[name] = data
        return f'src="{escape(self._folder)}{name}"'


def has_picture(html: str) -> bool:
    return "<svg" in html or "<img" in html


def xml_safe(text: str) -> str:
    """Without the control characters that text pasted from Word can bring."""
    return _NOT_IN_XML.sub(" ", text)


def _restyled(html: str) -> str:
    # The class or else the name of each open element. A fraction is "under" once its top is done.
    within = [""]

    def restyle(found: re.Match[str]) -> str:
        closing, name, attributes = found[1], found[2], dict(_ATTRIBUTE.findall(found[3]))
        tag, parent = _RENAMED.get(name, name), within[-1]
        if closing:
            within[1:] = within[1:-1]
            return (_HIDDEN.format(")") if parent == "under" else "") + f"</{tag}>"
        role = attributes.pop("class", name)
        if parent in ("frac", "under"):
            within[-1:] = ["under", name]
            return _TOP if parent == "frac" else _BOTTOM
        if name not in _UNCLOSED:
            within.append(role)
        styles = (_STYLES.get(role, _STYLES.get(name)), _IN_ROW if parent == "row" else "")
        if style := ";".join(filter(None, (*styles, attributes.get("style")))):
            attributes["style"] = style
        return f"<{tag}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + ">"

    return _TAG.sub(restyle, html)
