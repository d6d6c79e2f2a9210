site_name: negation_parsing
strict: true
# So that the built site also opens from a folder, with no server.
use_directory_urls: false

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  # The theme's own fonts would come from the network.
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            # Reading the source is enough, and importing it would bring in torch.
            allow_inspection: false
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - glossary.md
  - Guide:
      - guide/installing.md
      - guide/terms.md
      - guide/entities.md
      - guide/correcting.md
      - guide/annotating.md
      - guide/python.md
      - guide/spacy.md
      - guide/from-negspacy.md
      - guide/services.md
      - guide/viewing.md
      - guide/training.md
      - guide/own-data.md
      - guide/other-languages.md
      - guide/exporting.md
      - guide/building-models.md
      - guide/scoring.md
      - guide/extending.md
      - guide/adding-a-model.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - reference/architecture.md
      - reference/formats.md
      - reference/model-files.md
      - reference/corpora.md
      - reference/languages.md
      - reference/labelling.md
      - reference/models.md
      - reference/mappings.md
      - reference/scope-rules.md
      - reference/conversion.md
      - reference/scoring-faults.md
  - Research:
      - research/results.md
      - research/speed.md
      - research/experiments.md
      - research/rerunning.md
