local profiles = import '../profiles.libsonnet';

(import 'conandoyle_nested_quarter.jsonnet') + profiles.syntactic_encoder(profiles.parsers.minilm)
