"""An instructor's Markdown, with `$LaTeX$` and pictures, as HTML. Raw HTML stays text."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from exgen.errors import ExgenError
from exgen.html.wording import Printable, Wording
from exgen.model.words import Words

MAX_PICTURE_BYTES = 5 * 2**20

_PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}


@dataclass(frozen=True)
class Markdown(Printable):
    words: Words
    # Gives the path of a picture from its name.
    find: Callable[[str], Path]

    def html(self, wording: Wording) -> Markup:
        parser = _parser()
        tokens = parser.parse(self.words.to(wording.language))
        for token in (child for block in tokens for child in block.children or ()):
            if token.type == "image":
                token.attrSet("src", picture_uri(self.find(unquote(str(token.attrGet("src"))))))
        return Markup(parser.renderer.render(tokens, parser.options, {}))


def picture_uri(path: Path) -> str:
    if path.suffix.lower() not in _PICTURE_TYPES:
        raise ExgenError(f"{path}: a picture must be PNG, JPEG or SVG")
    if path.stat().st_size > MAX_PICTURE_BYTES:
        raise ExgenError(f"{path} is over the limit of {MAX_PICTURE_BYTES // 2**20} MB")
    kind = _PICTURE_TYPES[path.suffix.lower()]
    return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"


@cache
def _parser() -> MarkdownIt:
    def formula(latex: str, options: dict[str, Any]) -> str:
        return _formula_svg(latex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=formula)


@lru_cache(maxsize=1024)
def _formula_svg(latex: str, display: bool) -> str:
    import ziamath  # Slow to import, and most exams have no LaTeX.

    ziamath.config.svg2 = False
    return str(ziamath.Latex(latex, size=14, inline=not display).svg())
