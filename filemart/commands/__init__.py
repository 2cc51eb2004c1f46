"""What each command does, with no printing. The command line and the Python API both call these."""
