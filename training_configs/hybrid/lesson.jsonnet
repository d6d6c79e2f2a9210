// Self-training: the hybrid learns from fiction that three models have labelled by a vote.
// `python -m benchmarks run --text FOLDER` joins their stored labels with the text.
(import 'one_stage.libsonnet').self_training('$NEGATION_RUNS/data/taught_conandoyle.jsonl')
