"""The mathematics of scanner and camera calibration."""
