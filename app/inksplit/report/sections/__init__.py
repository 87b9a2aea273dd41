"""The report's part of each kind of analysis: a module of the same name, which gives a SECTION."""
