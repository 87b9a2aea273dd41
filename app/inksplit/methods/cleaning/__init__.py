"""The optional steps that tidy a scan before it is analysed."""
