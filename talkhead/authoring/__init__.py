"""Making faces and clear-speech profiles. Speaking needs none of this."""
