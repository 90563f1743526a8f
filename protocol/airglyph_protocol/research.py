"""The limits of the research messages."""

MAX_ROWS = 1_000
"""Datasets, participants or labels in one reply, and drawings in one `curate`."""

MAX_FLAGGED = 48
"""Drawings in one `flagged_list`."""
