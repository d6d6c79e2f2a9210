local poster = import 'poster.libsonnet';

poster.cpu_base(poster.encoders.bert, epochs=6)
