"""Boards and their members: plain logic that knows no socket and is handed its clock."""
