local poster = import 'poster.libsonnet';

poster.cpu(poster.encoders.roberta, epochs=6)
