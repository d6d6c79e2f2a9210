local yoshida = import 'yoshida.libsonnet';

yoshida.cpu(yoshida.encoders.minilm, epochs=4) + yoshida.conversion
