"""All of the BiLSTM but its layers: its input, and the decoding that torch and ONNX share."""
