"""The rules and records of debate, with no I/O, time or randomness."""
