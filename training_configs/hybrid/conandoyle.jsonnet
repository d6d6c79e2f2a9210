local one_stage = import 'one_stage.libsonnet';

one_stage.conandoyle(one_stage.encoders.roberta { lr: 2e-5 }, epochs=2) + one_stage.after_self_training
