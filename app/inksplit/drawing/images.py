"""Between arrays and Qt's pictures."""

import cv2
import numpy as np
from PySide6.QtGui import QImage

from inksplit.basics import Array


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
