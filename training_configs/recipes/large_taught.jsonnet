// The large model, going on from the self-trained one. The lower rate keeps more of what that learned.
local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

assertions.large(profiles.encoders.roberta { lr: 4e-5 }) + {
  model+: { start_from: '$NEGATION_RUNS/lesson/model.tar.gz' },
}
