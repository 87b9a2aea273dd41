"""InkSplit separates and compares inks in scanned documents. Programs start from `inksplit.api`."""

__version__ = "2.0.0"
