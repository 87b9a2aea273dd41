"""The frozen case, its file and its evaluation."""
