"""Work before a round: researching a topic, scouting a case and writing blocks."""
