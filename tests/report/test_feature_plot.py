import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.features import paint_features
from inksplit.drawing.images import to_array
from inksplit.drawing.overlays import rgb
from inksplit.drawing.style import ON_GREY
from inksplit.methods.removal.features import fit_boundary
from inksplit.methods.removal.histograms import feature_histogram
from inksplit.methods.samples import gather


def test_each_ink_is_drawn_where_its_angles_are_and_nothing_leaves_the_rectangle(qapp):
    noise = np.random.default_rng(0).normal(0, 0.01, (500, 3))
    paper, blue, red = (noise + colour for colour in ((0.9, 0.9, 0.9), (0.2, 0.3, 0.8), (0.8, 0.3, 0.3)))
    samples = gather(paper, blue, red)
    histogram = feature_histogram(samples, fit_boundary(samples))
    image = QImage(600, 500, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        paint_features(painter, QRectF(20, 20, 560, 460), histogram, QColor("black"), {2: "A", 3: "B"})
    pixels = to_array(image).astype(int)
    first, second = (
        np.median(np.argwhere(np.abs(pixels[80:] - rgb(ON_GREY[label])).max(2) < 30), axis=0)
        for label in (DESIRED, UNDESIRED)
    )
    # Blue ink takes least blue from the paper: it has the lesser x, and the lesser y, which is lower down.
    assert first[1] < second[1]
    assert first[0] > second[0]
    pixels[18:482, 18:582] = 255
    assert pixels.min() == 255
