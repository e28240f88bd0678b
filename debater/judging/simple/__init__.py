"""The ballot of a small model, which only compares two sides of one clash at a time."""
