"""What is behind every figure in the docs. `python -m benchmarks --help` lists the commands."""
