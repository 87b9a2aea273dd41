"""From a case to its results: sources, kinds of analysis, renderers, exports and checks."""
