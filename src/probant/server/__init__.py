"""The checker as a service: over HTTP, and to MCP clients. Nothing here judges a claim."""
