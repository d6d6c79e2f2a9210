"""The models, with a folder for each kind. Importing `loading` registers them all."""
