"""What a drag on the page does. Each module gives its own as TOOLS."""
