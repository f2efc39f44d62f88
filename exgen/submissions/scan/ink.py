"""How much ink a student has put in each bubble and box. Darkness runs from 0 to 1."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from exgen.model import sheet
from exgen.model.sheet import Box, Field, Placed
from exgen.submissions.scan.frame import MARGIN, SCALE, pixels
from exgen.submissions.scan.pictures import Picture

# In pixels: half the side of the patch that is cut around a bubble.
_HALF = 14
# In millimetres: how far a field may be from its place, since paper curls and rollers slip.
_DRIFT = 1.8
# The grain of paper, scanner noise and print showing through are lighter than this.
_GRAIN = 0.12

_Y, _X = np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1] / SCALE
_R = np.hypot(_X, _Y)
_INSIDE = _R < sheet.RADIUS - 0.42
_DIGIT = (abs(_X) < 0.75) & (abs(_Y) < 0.95)
_RING = abs(_R - sheet.RADIUS) < 0.17
_OUTSIDE = (_R > sheet.RADIUS + 0.45) & (abs(_X) < 2) & (np.hypot(_X, sheet.ROW - abs(_Y)) > 2.15)
_QUARTERS = [(_X * x > 0) & (_Y * y > 0) for x in (-1, 1) for y in (-1, 1)]


@dataclass(frozen=True)
class Ink:
    """Of one field. Each array has a value for each bubble, through all the groups."""

    # Where the field's corner really is.
    x: float
    y: float
    # Whether all of it is in sight, and is as it was printed.
    seen: bool
    # The mean and the greatest darkness inside the ring, away from any printed digit.
    amount: Picture
    depth: Picture
    # The mean darkness where a digit would be printed.
    middle: Picture
    # The darkness that is reached on three sides outside the ring.
    around: Picture
    # The square millimetres of writing in the field's box, and in the box of each column.
    writing: float
    digits: tuple[float, ...]


def darkness(flat: Picture) -> Picture:
    """Measured against the corner marks, which are as dark as this picture shows anything."""
    black = min(float(np.median(flat[pixels(corner.grown(-1))])) for corner in sheet.CORNERS)
    scale = np.clip((255 - np.arange(256)) / max(255 - black, 128), 0, 1)
    return cv2.LUT(flat, scale.astype(np.float32))


def measure(dark: Picture, placed: Placed) -> Ink:
    field = placed.field
    x, y, match = _located(dark, placed)
    patches = _patches(dark, field, x, y)
    clear = patches[:, _INSIDE & ~_DIGIT if field.grid else _INSIDE]
    # A ring that glare or a fold has hidden may have had a mark in it.
    rings = patches[:, _RING].mean(axis=1)
    outside = [patches[:, _OUTSIDE & quarter].max(axis=1) for quarter in _QUARTERS]
    return Ink(
        x,
        y,
        seen=match > 0.25 and bool((rings > 0.15).all()),
        amount=np.maximum(clear - _GRAIN, 0).mean(axis=1) / (1 - _GRAIN),
        depth=np.sort(clear, axis=1)[:, -4:].mean(axis=1),
        middle=patches[:, _DIGIT].mean(axis=1),
        around=np.sort(outside, axis=0)[1],
        writing=_writing(dark, field.writing, x, y),
        digits=tuple(_writing(dark, group.box, x, y) for group in field.groups if group.box),
    )


def _writing(dark: Picture, box: Box, x: float, y: float) -> float:
    return np.count_nonzero(dark[pixels(box.grown(-0.7), x, y)] > 0.25) / SCALE**2


def _patches(dark: Picture, field: Field, x: float, y: float) -> Picture:
    side = 2 * _HALF + 1
    bubbles = [bubble for group in field.groups for bubble in group.bubbles]
    left, top = (x + MARGIN) * SCALE - 0.5, (y + MARGIN) * SCALE - 0.5
    patches = [
        cv2.getRectSubPix(dark, (side, side), (left + b.x * SCALE, top + b.y * SCALE))
        for b in bubbles
    ]
    return np.array(patches, np.float32).reshape(-1, side, side)


def _located(dark: Picture, placed: Placed) -> tuple[float, float, float]:
    """Where the field's printed lines are found, and how well they match, up to 1."""
    lines = _lines(placed.field)
    reach = round(_DRIFT * SCALE)
    left, top = (round((at + MARGIN - 1) * SCALE) - reach for at in (placed.x, placed.y))
    height, width = np.add(lines.shape, 2 * reach)
    # Heavy marks must not pull the match towards themselves.
    area = np.minimum(dark[top : top + height, left : left + width], 0.5)
    scores = cv2.matchTemplate(area, lines, cv2.TM_CCOEFF_NORMED)
    _, match, _, (column, row) = cv2.minMaxLoc(scores[1:-1, 1:-1])
    near = scores[row : row + 3, column : column + 3]
    x = (left + column + 1 + _summit(*near[1])) / SCALE
    y = (top + row + 1 + _summit(*near[:, 1])) / SCALE
    return x + 1 - MARGIN, y + 1 - MARGIN, match


def _summit(before: float, at: float, after: float) -> float:
    """How far the top of the parabola through three scores is from the middle one."""
    return float(np.clip((after - before) / max(4 * at - 2 * (before + after), 1e-6), -1, 1))


@lru_cache(maxsize=128)
def _lines(field: Field) -> Picture:
    """The field's rings and solid boxes, with a millimetre around."""
    fine = 4 * SCALE
    size = round((field.width + 2) * SCALE), round((field.height + 2) * SCALE)
    canvas = np.zeros((4 * size[1], 4 * size[0]), np.uint8)

    def point(x: float, y: float) -> tuple[int, int]:
        return round((x + 1) * fine - 0.5), round((y + 1) * fine - 0.5)

    thickness = round(sheet.LINE * fine)
    for bubble in (bubble for group in field.groups for bubble in group.bubbles):
        cv2.circle(canvas, point(bubble.x, bubble.y), round(sheet.RADIUS * fine), 255, thickness)
    for box in filter(None, [group.box for group in field.groups] or [field.writing]):
        far = point(box.x + box.width, box.y + box.height)
        cv2.rectangle(canvas, point(box.x, box.y), far, 255, thickness)
    return cv2.resize(canvas, size, interpolation=cv2.INTER_AREA).astype(np.float32)
