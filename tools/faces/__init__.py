"""Render, draw and pack the bundled faces. See tools/README.md."""
