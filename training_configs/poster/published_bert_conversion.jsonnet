local poster = import 'poster.libsonnet';

poster.published(poster.encoders.bert) + poster.conversion
