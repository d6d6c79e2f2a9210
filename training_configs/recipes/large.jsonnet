local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

assertions.large(profiles.encoders.roberta { lr: 6e-5 })
