"""The page on screen, and painting on it."""
