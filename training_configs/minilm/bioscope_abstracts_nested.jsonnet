import '../bioscope_abstracts_minilm.jsonnet'
