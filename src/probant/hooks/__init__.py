"""The hook that other agents' clients call as a turn ends, and its installation."""
