"""Readers of file formats. A format knows no area."""
