"""From scores to instances, in NumPy alone, so that a torch model and its export share it."""
