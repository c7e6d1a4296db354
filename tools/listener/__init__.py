"""Training the network that listens. tools/README.md has the commands."""
