"""Results as people and programs read them. Nothing here checks anything."""
