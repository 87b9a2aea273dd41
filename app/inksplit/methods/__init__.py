"""The mathematics of telling inks apart."""
