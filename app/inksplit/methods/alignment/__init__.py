"""Bringing another capture of a page into the frame of its scan."""
