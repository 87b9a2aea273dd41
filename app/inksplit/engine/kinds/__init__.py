"""The kinds of analysis, one to a module. `engine/kind.py` says what each declares."""
