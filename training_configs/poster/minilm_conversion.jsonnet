local poster = import 'poster.libsonnet';

poster.cpu(poster.encoders.minilm, epochs=4) + poster.conversion
