"""What `allennlp predict` and `allennlp evaluate` write."""
