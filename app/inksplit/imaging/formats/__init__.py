"""One module for each family of picture files, with `count(path)` and `read(path, index, progress)`."""
