"""Our models and the tools that they are compared with, each run in a process of its own."""
