local one_stage = import 'one_stage.libsonnet';

one_stage.sfu(one_stage.encoders.modernbert)
