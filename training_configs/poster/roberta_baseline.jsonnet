local poster = import 'poster.libsonnet';

poster.cpu_base(poster.encoders.roberta, epochs=6)
