"""Label files: each format is read into sheets, which are checked and become labelled photos."""
