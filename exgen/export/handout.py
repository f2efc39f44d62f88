"""The zip that a Moodle assignment shares out as feedback files, each to its own student."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from exgen.export.gradebook import Listed
from exgen.store.files import safe_name


def handout_zip(files: Iterable[tuple[Listed, Path, str]]) -> bytes:
    """`files` are a student, a file of theirs and the name that they will see."""
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for student, file, name in files:
            # Moodle splits the name at underscores, and goes by the number alone.
            who = re.sub(r"_+", " ", safe_name(student.name)).strip() or "Participant"
            archive.write(file, f"{who}_{student.participant}_assignsubmission_file_{name}")
    return data.getvalue()
