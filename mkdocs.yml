site_name: dialforge
site_description: Exactly labelled pictures of analog clocks and gauges
site_dir: site
# The built pages then open straight from a disk. Only the search needs a server, such as `mkdocs serve`.
use_directory_urls: false

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  # It ships with MkDocs, and carries its own fonts and scripts.
  name: readthedocs
  # This would load a script from another host. Pygments colours the code at build time instead.
  highlightjs: false
  navigation_depth: 2
extra_css: [style.css]

markdown_extensions:
  - codehilite: {guess_lang: false, noclasses: true, pygments_style: default}
  - toc: {permalink: true}

nav:
  - Start here:
      - Overview: index.md
      - quick-start.md
      - examples.md
      - glossary.md
  - Guides:
      - guides/train-a-vlm.md
      - guides/score-a-model.md
      - guides/run-a-controlled-study.md
      - guides/render-your-own-gauge.md
      - guides/run-on-a-cluster.md
  - Reference:
      - reference/installing.md
      - reference/commands.md
      - python.md
  - Reading reference:
      - reference/reader.md
      - reference/profiles.md
  - Rendering reference:
      - reference/recipes.md
      - reference/whole-scenes.md
      - reference/questions.md
      - reference/families.md
      - reference/custom-files.md
      - reference/custom-scenes.md
      - reference/layouts.md
      - reference/engines.md
      - reference/synclock.md
      - reference/ctrlclock.md
      - reference/clusters.md
  - Data reference:
      - reference/dataset-format.md
      - reference/pairs.md
      - reference/sweeps.md
      - reference/benchmark.md
      - reference/import.md
      - reference/export.md
  - Model reference:
      - reference/training.md
      - reference/rewards.md
      - reference/compact-reader.md
      - reference/evaluation.md
      - reference/metrics.md
  - Results:
      - results/what-has-been-run.md
      - results/performance.md
      - results/reader.md
      - results/real-photographs.md
      - results/training-methods.md
      - results/smolvlm.md
  - About:
      - architecture.md
      - upgrading.md
      - licences.md
