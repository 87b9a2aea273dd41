"""What the window knows. Widgets read it, commands change it, and none of it opens a dialog."""
