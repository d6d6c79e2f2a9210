"""Going on from an exported BiLSTM, on a user's flags of entities."""
