local yoshida = import 'yoshida.libsonnet';

yoshida.published(yoshida.encoders.bert)
