"""Calibration profiles and the files they are built from."""
