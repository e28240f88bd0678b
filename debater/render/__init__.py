"""Views of a round."""
