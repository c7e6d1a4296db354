"""The eye layers of a face from a photo or video, all made from its own picture."""
