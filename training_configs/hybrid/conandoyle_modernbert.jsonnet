local one_stage = import 'one_stage.libsonnet';

one_stage.conandoyle(one_stage.encoders.modernbert)
