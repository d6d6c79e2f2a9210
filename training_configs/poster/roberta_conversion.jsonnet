local poster = import 'poster.libsonnet';

poster.cpu(poster.encoders.roberta, epochs=2) + poster.conversion
