local assertions = import 'assertions.libsonnet';
local student = import 'student.libsonnet';

// With the teacher's labels, an epoch needs ConanDoyle-neg only once.
student(assertions.labelled[1:] + [assertions.data('taught')], epochs=2, batch_size=64, cue_free_share=0.5)
+ { model+: { start_from: '$NEGATION_RUNS/beginner/model.tar.gz' } }
