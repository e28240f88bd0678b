"""The embedded model and the encoders, which run on this machine."""
