"""A model as a folder that runs on ONNX Runtime. Only writing one needs torch."""
