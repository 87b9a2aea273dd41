"""Whites, and Bradford's chromatic adaptation from any of them to D50 (ICC.1, annex E)."""

import numpy as np

from inksplit.basics import Array, Matrix, Vector
from inksplit.colour.cielab import xyz_to_lab

D65_XY = (0.3127, 0.329)  # its chromaticity, as sRGB states it

# XYZ with Y = 1, for the 2 degree observer.
D50 = np.array([0.9642, 1.0, 0.8249])  # as ICC.1 states it
D65 = np.array([*D65_XY, 0.3583]) / D65_XY[1]  # z is 1 - x - y

_XYZ_TO_CONES = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def bradford(white: Vector) -> Matrix:
    """The matrix that takes a column of XYZ seen under `white` to the XYZ that looks the same under D50.

    It scales each of three cone responses by the ratio of the two whites' responses.
    """
    gains = (_XYZ_TO_CONES @ D50) / (_XYZ_TO_CONES @ white)
    return np.linalg.solve(_XYZ_TO_CONES, gains[:, None] * _XYZ_TO_CONES)


def to_relative_d50(white: Vector) -> Matrix:
    """`bradford` for rows of XYZ, giving X/Xn, Y/Yn and Z/Zn under D50."""
    return bradford(white).T / D50


def adapted_lab(xyz: Array, white: Vector) -> Array:
    """CIELAB under D50, from X/Xn, Y/Yn and Z/Zn under another `white`."""
    return xyz_to_lab((xyz * white) @ to_relative_d50(white))
