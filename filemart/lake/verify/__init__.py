"""Check the commits, the originals and the parts of a lake, and mend what can be mended."""
