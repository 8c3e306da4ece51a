"""Learning from the events of a session, and what a hook says in return."""
