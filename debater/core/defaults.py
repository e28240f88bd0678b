"""Defaults and advice that several layers give. It imports nothing, so that `--help` can show them."""

DEFAULT_CAP = 10.0
"""US dollars."""
ADD_EVIDENCE = (
    'Add your files ("debater evidence add") or the public corpus ("debater evidence pull") to the library, '
    'or research the topic from articles ("debater research RESOLUTION --from FOLDER").'
)
