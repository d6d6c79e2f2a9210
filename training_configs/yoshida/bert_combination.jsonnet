local yoshida = import 'yoshida.libsonnet';

yoshida.cpu_base(yoshida.encoders.bert, epochs=2) + yoshida.combination
