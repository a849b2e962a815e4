"""Front ends for machines: HTTP with its page, and Modbus TCP."""
