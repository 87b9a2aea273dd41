"""The side panels. Each module gives its own as PANELS."""
