"""The two networks. Each is written once and sized by a config."""
