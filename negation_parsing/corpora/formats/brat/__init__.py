"""brat stand-off."""
