"""Agents' runs, whichever client made them, as one list of events."""
