"""An installation checked against known results, for a laboratory's validation record."""
