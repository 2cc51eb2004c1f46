"""Files in, marts out: the tool that loads, builds, publishes and notifies."""
