"""The messages of the API. scripts/generate writes the other files here, from proto/."""
