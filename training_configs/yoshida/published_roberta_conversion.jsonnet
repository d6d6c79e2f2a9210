local yoshida = import 'yoshida.libsonnet';

yoshida.published(yoshida.encoders.roberta) + yoshida.conversion
