"""Measuring the product: cross-validation, replays and benchmarks."""
