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
    found = zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode, try_rotate=False)
    return [code for barcode in found if (code := PageCode.read(barcode.text))]


def has_corners(grey: Picture) -> bool:
    return len(_corner_marks(grey)) >= 3


def pixels(box: Box, dx: float = 0, dy: float = 0) -> tuple[slice, slice]:
    """The part of a flat sheet that shows the box, moved by (dx, dy) millimetres."""
    x, y = (box.x + dx + MARGIN) * SCALE, (box.y + dy + MARGIN) * SCALE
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
    whole = [np.array(four) for four in combinations(marks, 4)]
    completed = [_completed(np.array(three)) for three in combinations(marks, 3)]
    for frames in (whole, completed):
        hulls = [cv2.convexHull(frame.astype(np.float32)).reshape(-1, 2) for frame in frames]
        shaped = [hull for hull in hulls if len(hull) == 4 and _is_frame(hull)]
        yield from sorted(shaped, key=cv2.contourArea, reverse=True)[:3]


def _completed(three: Picture) -> Picture:
    """The parallelogram whose diagonal is the triangle's longest side."""
    opposite_sides = np.linalg.norm(np.roll(three, 1, 0) - np.roll(three, 2, 0), axis=1)
    return np.vstack([three, three.sum(axis=0) - 2 * three[opposite_sides.argmax()]])


def _is_frame(corners: Picture) -> bool:
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return bool(sides.min() > 0.3 * sides.max())


def _corner_marks(grey: Picture) -> list[Picture]:
    """The centres of the largest solid black squares."""
    small = shrunk(grey, _SEARCH_PIXELS)
    size = max(small.shape)
    black = (levelled(small, size // 25) < 128).astype(np.uint8)
    thick = np.ones((size // 250 | 1,) * 2, np.uint8)
    contours, _ = cv2.findContours(
        cv2.morphologyEx(black, cv2.MORPH_OPEN, thick), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    squares = []
    for contour in contours:
        moments = cv2.moments(contour)
        area = moments["m00"]
        _, (width, height), _ = cv2.minAreaRect(contour)
        if area > max((size / 130) ** 2, 0.85 * width * height, 0.4 * max(width, height) ** 2):
            centre = np.array([moments["m10"], moments["m01"]]) / area
            squares.append((area, (centre + 0.5) * grey.shape[::-1] / small.shape[::-1] - 0.5))
    squares.sort(key=lambda square: -square[0])
    return [centre for _, centre in squares[:7]]
