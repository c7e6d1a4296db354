"""The firmware kit, on emulated boards."""
