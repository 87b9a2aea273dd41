"""The exhibit designer."""
