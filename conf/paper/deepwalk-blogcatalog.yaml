source: >-
  The authors' rerun of Perozzi et al., KDD 2014, in the README of phanein/deepwalk (at 50%)
overrides:
  - model=deepwalk
  - dataset=blogcatalog
  - task.protocol=top_k
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.5,0.01]
seeds: [0, 1, 2, 3, 4]
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  micro_f1:
    published: 0.4151
    pinned: {mean: 0.4101, sd: 0.0037, control: 0.1696}
  macro_f1:
    published: 0.2768
    pinned: {mean: 0.2698, sd: 0.0052, control: 0.0267}
