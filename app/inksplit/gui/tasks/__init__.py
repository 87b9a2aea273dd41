"""Work that takes time, or asks the examiner something."""
