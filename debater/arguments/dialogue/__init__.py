"""Formal persuasion dialogues: Prakken's protocol with its referee, and Parsons, Wooldridge and Amgoud's."""
