"""Pictures: reading, writing, marks and colour tables."""
