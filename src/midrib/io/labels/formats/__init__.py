"""One reader and one writer for each labelling tool."""
