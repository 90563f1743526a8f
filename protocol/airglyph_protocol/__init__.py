"""What travels between a whiteboard and the server: drawings, messages and their limits."""
