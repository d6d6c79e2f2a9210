import '../sfu_minilm.jsonnet'
