"""Generated files for `filemart demo`: one module for each area, with `write(folder)`.

The same bytes come out every time, so a second demo adds nothing. Files load in order of name.
"""
