"""What the report says, and its PDF."""
