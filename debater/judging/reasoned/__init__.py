"""The ballot of a capable model, which reads the whole round and gives its reasons."""
