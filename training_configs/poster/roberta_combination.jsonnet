local poster = import 'poster.libsonnet';

poster.cpu_base(poster.encoders.roberta, epochs=2) + poster.combination
