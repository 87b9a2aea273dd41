"""The calibration side panel and the profile builder."""
