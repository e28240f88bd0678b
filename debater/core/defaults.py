"""Defaults and advice that several layers give. It imports nothing, so that `--help` can show them."""

DEFAULT_CAP = 10.0
"""US dollars."""
DEFAULT_WPM = 230
"""Words a minute, where no format says otherwise: a fast speaker, but not a spreading one."""
ADD_EVIDENCE = (
    'Add your files ("debater evidence add") or the public corpus ("debater evidence pull") to the library, '
    'or research the topic from articles ("debater research RESOLUTION --from FOLDER").'
)
