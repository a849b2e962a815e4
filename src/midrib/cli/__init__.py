"""The `midrib` command."""
