"""Each provider's way to be asked, and the events in which it answers. Each loads its SDK on first use."""
