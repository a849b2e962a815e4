"""Running a job over many photos."""
