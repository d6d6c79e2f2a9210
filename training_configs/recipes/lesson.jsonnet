// The best system's self-training stage, on the build's own copy of the labelled fiction.
local one_stage = import '../hybrid/one_stage.libsonnet';
local assertions = import 'assertions.libsonnet';

one_stage.self_training(assertions.data('lesson'))
