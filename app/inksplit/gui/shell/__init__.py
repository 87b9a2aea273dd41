"""The window itself: its frame, docks, toolbars and theme."""
