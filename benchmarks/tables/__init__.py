"""The tables and plots of the docs, made from the records, and the reference of the commands."""
