"""Members propose changes and vote on them, and any change can be undone."""
