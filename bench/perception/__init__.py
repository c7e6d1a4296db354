"""The two papers' experiments, for human viewers. See docs/perception.md."""
