"""probant's own agent: one loop, dispatched tools, a guarded workspace."""
