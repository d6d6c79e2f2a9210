local poster = import 'poster.libsonnet';

poster.cpu(poster.encoders.minilm, epochs=10)
