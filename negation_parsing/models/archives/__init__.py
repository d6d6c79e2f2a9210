"""Opening a trained model's archive without trusting it. This knows no kind of model."""
