"""Records in and out of the files and data frames that people keep them in. No model is here."""
