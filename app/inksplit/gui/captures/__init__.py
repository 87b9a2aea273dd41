"""The parts of the Bands panel, and the dialog that checks and corrects an alignment."""
