"""Every benchmark, and the stand-in models that they and the tests use."""
