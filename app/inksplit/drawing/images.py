"""Between arrays and Qt's pictures."""

from collections.abc import Callable

import cv2
import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from inksplit.basics import Array

Paint = Callable[[QPainter, QRectF, QColor], None]  # given the colour of text
PLOT = QRect(0, 0, 640, 520)
SHARPNESS = 3


def to_image(rgb: Array) -> QImage:
    """A copy of 8-bit RGB, in the layout that Qt draws fastest."""
    height, width = rgb.shape[:2]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA, np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4))
    return image


def to_array(image: QImage) -> Array:
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].copy()
    )


def to_picture(paint: Paint) -> Array:
    """A plot in black on white, for a file."""
    image = QImage(SHARPNESS * PLOT.width(), SHARPNESS * PLOT.height(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        paint(painter, QRectF(PLOT).adjusted(8, 8, -8, -8), QColor("black"))
    return to_array(image)
