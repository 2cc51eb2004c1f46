"""Speed and memory, measured through the public commands. Each module has `run(folder)`."""
