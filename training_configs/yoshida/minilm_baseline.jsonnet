local yoshida = import 'yoshida.libsonnet';

yoshida.cpu(yoshida.encoders.minilm, epochs=10)
