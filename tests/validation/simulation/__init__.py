"""Simulated documents, for samples and validation."""
