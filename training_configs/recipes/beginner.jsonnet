// The student's first stage, on labelled data alone. It gives the new upper layers a start.
local assertions = import 'assertions.libsonnet';
local student = import 'student.libsonnet';

student(assertions.labelled, epochs=3, batch_size=32, cue_free_share=0.2)
