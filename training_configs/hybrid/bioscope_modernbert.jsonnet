local one_stage = import 'one_stage.libsonnet';

one_stage.bioscope(one_stage.encoders.modernbert)
