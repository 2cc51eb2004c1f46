"""What the commands do. They return results; the command line prints them."""
