"""Defaults and advice that several layers give. It imports nothing, so that `--help` can show them."""

DEFAULT_CAP = 10.0
"""US dollars."""
ADD_EVIDENCE = (
    'Add your files with "debater evidence add", run "debater evidence pull", '
    'or cut a new topic\'s cards from articles with "debater research RESOLUTION --from FOLDER".'
)
