"""sRGB, CIELAB, chromatic adaptation and table look-up."""
