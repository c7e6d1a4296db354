"""The kit for C firmware: the engine as an object, its header, a face and speech."""
