local profiles = import '../profiles.libsonnet';

(import 'conandoyle_nested.jsonnet') + profiles.syntactic_encoder(profiles.parsers.minilm)
