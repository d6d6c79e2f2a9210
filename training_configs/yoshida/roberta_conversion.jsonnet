local yoshida = import 'yoshida.libsonnet';

yoshida.cpu_base(yoshida.encoders.roberta, epochs=2) + yoshida.conversion
