"""What the hybrid model and its export share. It uses NumPy alone."""
