"""Geometry and pixels: everything that happens to ink before a recogniser sees it."""
