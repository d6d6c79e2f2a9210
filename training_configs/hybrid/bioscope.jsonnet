local one_stage = import 'one_stage.libsonnet';

one_stage.bioscope(one_stage.encoders.roberta { lr: 4e-5 }) + one_stage.after_self_training
