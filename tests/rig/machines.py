"""Simulated printers, office scanners and phones. Each takes a 300 dpi page and gives a file."""

import io

import cv2
import numpy as np
from PIL import Image

MACHINES = ("grey", "one-bit", "phone")


def captured(rng, page, machine, dpi=None):
    dpi = dpi or int(rng.choice([150, 200, 240, 300]))
    page = cv2.resize(page, None, fx=dpi / 300, fy=dpi / 300, interpolation=cv2.INTER_AREA)
    picture = _photographed(rng, page) if machine == "phone" else _fed(rng, page)
    picture = cv2.GaussianBlur(picture, None, rng.uniform(0.4, 1 if machine == "phone" else 0.7))
    noise = np.int16(rng.normal(0, rng.uniform(1, 6), (256, 256)))
    height, width = picture.shape
    noise = np.tile(noise, (height // 256 + 1, width // 256 + 1))[:height, :width]
    picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    picture = np.rot90(picture, rng.integers(4) if machine == "phone" else 2 * rng.integers(2))
    file = io.BytesIO()
    if machine == "one-bit":
        image = Image.fromarray(picture > rng.uniform(135, 180))
        image.save(file, rng.choice(["TIFF", "PDF"]), compression="group4", resolution=dpi)
    else:
        kind = "JPEG" if machine == "phone" else rng.choice(["JPEG", "PDF"])
        Image.fromarray(picture).save(file, kind, quality=int(rng.integers(35, 90)), resolution=dpi)
    return file.getvalue()


def _printed(rng, page):
    """Toner is not quite black, nor paper quite white."""
    black, white = rng.uniform(5, 50), rng.uniform(230, 255)
    return cv2.convertScaleAbs(page, alpha=(white - black) / 255, beta=black)


def _fed(rng, page):
    height, width = page.shape
    moving = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.uniform(-2.5, 2.5), rng.uniform(0.94, 1)
    )
    moving[:, 2] += rng.uniform(-0.01, 0.01, 2) * width
    picture = _printed(rng, cv2.warpAffine(page, moving, (width, height), borderValue=255))
    for x, y in rng.uniform(0, 1, (rng.integers(40), 2)) * (width, height):
        cv2.circle(picture, (int(x), int(y)), width // 1600, 60, -1)  # dust
    return picture


def _photographed(rng, page):
    height, width = page.shape
    page = _curled(rng, _printed(rng, page))
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    border = 0.1 * width
    seen = corners + border + rng.uniform(-0.8, 0.8, (4, 2)) * border
    size = int(width + 2 * border), int(height + 2 * border)
    moving = cv2.getPerspectiveTransform(corners, np.float32(seen))
    picture = cv2.warpPerspective(page, moving, size, borderValue=rng.uniform(20, 220))
    return cv2.multiply(picture, cv2.resize(_light(rng), size), scale=1 / 255)


def _curled(rng, page):
    """A page that does not lie flat is out of true by up to about a millimetre."""
    height, width = page.shape
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in (width, height)))
    for axis in (x, y):
        bend = np.float32(rng.uniform(-0.6, 0.6, (3, 3)) * width / 210)
        axis += cv2.resize(bend, (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.remap(page, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _light(rng):
    """Uneven light, and the shadow of a hand or a phone."""
    light = cv2.resize(rng.uniform(170, 255, (2, 2)), (200, 200))
    shadow = np.ones_like(light)
    cv2.fillPoly(shadow, [np.int32(rng.uniform(-60, 260, (3, 2)))], rng.uniform(0.45, 0.9))
    return np.uint8(light * cv2.GaussianBlur(shadow, None, rng.uniform(0.8, 6)))
