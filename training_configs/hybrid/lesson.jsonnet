// Self-training: the hybrid learns from fiction that three models have labelled by a vote.
// `python -m benchmarks run --text FOLDER` joins their stored labels with the text.
local one_stage = import 'one_stage.libsonnet';
local profiles = import '../profiles.libsonnet';

one_stage.conandoyle(one_stage.encoders.roberta { lr: 7e-5 }, epochs=1)
+ profiles.also_on([{ train: '$NEGATION_RUNS/data/taught_conandoyle.jsonl' }])
+ { data_loader+: { batch_sampler+: { batch_size: 24 } } }
