local poster = import 'poster.libsonnet';

poster.cpu(poster.encoders.bert, epochs=6)
