"""Chat models, shared by the LLM reviewer and the agent."""
