"""Taking one ink away from another."""
