"""What travels between a whiteboard and the server: drawings, messages and their limits."""

DEFAULT_PORT = 5555
DEFAULT_TIMEOUT = 10.0
"""Seconds that a client waits for a reply."""
