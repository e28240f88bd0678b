"""Defaults and advice that several layers give. It imports nothing, so that `--help` can show them."""

DEFAULT_CAP = 10.0
"""US dollars."""
ADD_EVIDENCE = 'Add your files with "debater evidence add", or run "debater evidence pull".'
