"""Looking at a page with nothing painted."""
