"""From a resolution and some sources to a topic's files for both sides."""
