"""Read the published marts, and hand them on."""
