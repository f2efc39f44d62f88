"""A paper's HTML as text for a spreadsheet's cell."""

import re
from html import unescape

# Each of these matches only where no other is inside it.
_FRACTION = re.compile(r'<span class="frac"><span>([^<]*)</span><span>([^<]*)</span></span>')
_SCRIPT = re.compile(r"<(sub|sup)>([^<]*)</\1>")
_LATEX = re.compile(r'<img class="latex" alt="([^"]*)"[^>]*>')
_PICTURE = re.compile(r"<img\b[^>]*>|<svg\b.*?</svg>", re.DOTALL)


def plain_text(html: str) -> str:
    """LaTeX is given as written, and the rest as one would type it."""
    text = _LATEX.sub(lambda found: f"${found[1].replace('{,}', ',')}$", html)
    text = re.sub(r"</?var>", "", _PICTURE.sub("[picture]", text))
    earlier = None
    while text != earlier:
        earlier = text
        text = _SCRIPT.sub(lambda m: ("_" if m[1] == "sub" else "^") + _grouped(m[2]), text)
        text = _FRACTION.sub(lambda m: f"{_grouped(m[1])}/{_grouped(m[2])}", text)
    text = re.sub(r"</t[dh]>\s*(?=<t[dh])", " | ", " ".join(text.split()))
    text = re.sub(r"<br\b[^>]*>|</?(p|div|tr|ul|ol)\b[^>]*>", "\n", text.replace("<li>", "\n- "))
    lines = unescape(re.sub(r"<[^>]*>", "", text)).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]+|\w?\([^()]*\)", text) else f"({text})"
