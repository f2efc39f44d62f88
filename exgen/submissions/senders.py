"""Who sent a file, from the names that Moodle and Canvas give to what they pack."""

import re
from typing import NamedTuple

# 'Ana Lima_123_assignsubmission_file/a.txt', or all of that in one name.
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_\d+_assignsubmission_[a-z]+(?:_/|[_/])(.+)")
# 'limaana_LATE_4521_98765_a.txt' or 'limaana_4521_text.html'.
_CANVAS = re.compile(
    r"(?:^|/)([^\W_A-Z]+)(?:_LATE)?_([1-9]\d*)_(?:[1-9]\d*_|(?=(?:text|link)\.html$))"
    r"([^/]+|[^/]+\.zip/.+)$"
)
_HIDDEN_NAME = re.compile(r"participante?|anon", re.IGNORECASE)


class Sent(NamedTuple):
    sender: str
    sender_id: str
    # The file's name as the sender saved it, after its folder.
    saved_as: str


def sent(path: str) -> Sent:
    """`path` has forward slashes, and runs on through any archives."""
    if found := _MOODLE.search(path):
        # Moodle's number belongs to the assignment, not to the student.
        sender, sender_id, path = found[1], "", found[2]
    elif found := _CANVAS.search(path):
        sender, sender_id, path = found.groups()
    else:
        sender = sender_id = ""
    if _HIDDEN_NAME.fullmatch(sender):
        sender = sender_id = ""
    return Sent(sender, sender_id, "/".join(path.split("/")[-2:]))
