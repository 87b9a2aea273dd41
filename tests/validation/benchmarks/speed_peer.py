"""scikit-image's colour deconvolution of page.tif, handed its vectors. With an argument, its pixel stage."""

import sys
import time

import numpy as np
import tifffile
from skimage import color


def deconvolve(pixels):
    amounts = color.separate_stains(pixels, color.hdx_from_rgb)
    amounts[..., 1] = 0
    return (np.iinfo(pixels.dtype).max * color.combine_stains(amounts, color.rgb_from_hdx)).astype(
        pixels.dtype
    )


page = tifffile.imread("page.tif")
if sys.argv[1:]:
    times = []
    for _ in range(2):
        start = time.perf_counter()
        deconvolve(page)
        times.append(time.perf_counter() - start)
    print(min(times))
else:
    tifffile.imwrite("out.tif", deconvolve(page))
