"""Claims about what an agent did, checked by program against its steps, in order of time."""
