"""Time and memory. Run these on an idle machine."""
