"""The command line. Everything it does can be done from Python."""
