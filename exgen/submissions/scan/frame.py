"""Finding a sheet in a picture by its corner marks, and laying it flat and upright."""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np
import zxingcpp

from exgen.model import sheet
from exgen.model.sheet import Box, PageCode
from exgen.submissions.scan.pictures import Picture, levelled, shrunk

# A flat sheet has this many pixels to the millimetre, and this many millimetres around its frame.
SCALE = 6
MARGIN = 4

_WHOLE = Box(0, 0, sheet.WIDTH, sheet.HEIGHT).grown(MARGIN)
_CENTRES = np.array([(c.x + c.width / 2, c.y + c.height / 2) for c in sheet.CORNERS], np.float32)
_SEARCH_PIXELS = 1000
_QR = zxingcpp.barcode_formats_from_str("QRCode")


def find_sheet(grey: Picture) -> tuple[PageCode, Picture] | None:
    """A frame counts only if a sheet's QR code is where that frame puts it."""
    for corners in _frames(grey):
        for turns in range(4):
            to_picture = cv2.getPerspectiveTransform(_CENTRES, np.roll(corners, turns, axis=0))
            for code in page_codes(_view(grey, to_picture, sheet.QR_CODE.grown(3), 8)):
                if code.page:
                    return code, _flat(grey, to_picture)
    return None


def page_codes(grey: Picture) -> list[PageCode]:
    found = zxingcpp.read_barcodes(grey, formats=_QR, try_rotate=False)
    return [code for barcode in found if (code := PageCode.read(barcode.text))]


def has_corners(grey: Picture) -> bool:
    return next(_frames(grey), None) is not None


def pixels(box: Box) -> tuple[slice, slice]:
    """The part of a flat sheet that shows the box."""
    x, y = (box.x + MARGIN) * SCALE, (box.y + MARGIN) * SCALE
    return (
        slice(max(round(y), 0), round(y + box.height * SCALE)),
        slice(max(round(x), 0), round(x + box.width * SCALE)),
    )


def _flat(grey: Picture, to_picture: Picture) -> Picture:
    return levelled(_view(grey, to_picture, _WHOLE, SCALE), 8 * SCALE)


def _view(grey: Picture, to_picture: Picture, box: Box, scale: int) -> Picture:
    step = 1 / scale
    to_sheet = np.array([[step, 0, box.x + step / 2], [0, step, box.y + step / 2], [0, 0, 1]])
    return cv2.warpPerspective(
        grey,
        to_picture @ to_sheet,
        (round(box.width * scale), round(box.height * scale)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _frames(grey: Picture) -> Iterator[Picture]:
    """Four corners, clockwise and likeliest first. One may be lost, to a staple or a thumb."""
    marks = _corner_marks(grey)
    for count in (4, 3):
        frames = (_frame(np.array(chosen)) for chosen in combinations(marks, count))
        yield from sorted((f for f in frames if f is not None), key=cv2.contourArea)[:-4:-1]


def _frame(marks: Picture) -> Picture | None:
    """The corners, if the marks have a frame's shape and are of the right size for it."""
    centres = marks[:, :2] if len(marks) == 4 else _completed(marks[:, :2])
    corners = cv2.convexHull(centres.astype(np.float32)).reshape(-1, 2)
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    expected = cv2.contourArea(corners) * sheet.CORNER**2 / cv2.contourArea(_CENTRES)
    sized = all(expected / 2.2 < area < expected * 2.2 for area in marks[:, 2])
    return corners if len(corners) == 4 and sides.min() > 0.3 * sides.max() and sized else None


def _completed(three: Picture) -> Picture:
    """The parallelogram whose diagonal is the triangle's longest side."""
    opposite_sides = np.linalg.norm(np.roll(three, 1, 0) - np.roll(three, 2, 0), axis=1)
    return np.vstack([three, three.sum(axis=0) - 2 * three[opposite_sides.argmax()]])


def _corner_marks(grey: Picture) -> list[list[float]]:
    """The x, y and area of the largest black blocks. Those at the edge are the table beneath."""
    small = shrunk(grey, _SEARCH_PIXELS)
    size = max(small.shape)
    black = (levelled(small, size // 25) < 128).astype(np.uint8)
    thick = cv2.morphologyEx(black, cv2.MORPH_OPEN, np.ones((size // 250 | 1,) * 2, np.uint8))
    _, _, blocks, centres = cv2.connectedComponentsWithStats(thick)
    left, top, width, height, area = blocks.T
    inside = (left > 0) & (top > 0) & (left + width < small.shape[1]) & (top + height < len(small))
    solid = inside & (area > 0.4 * np.maximum(width, height) ** 2) & (area > (size / 130) ** 2)
    enlarged = np.divide(grey.shape, small.shape)[::-1]
    marks = np.column_stack([(centres + 0.5) * enlarged - 0.5, area * enlarged.prod()])[solid]
    return sorted(marks.tolist(), key=lambda mark: -mark[2])[:7]
