source: >-
  examples/strucvec/README.md of PaddlePaddle/PGL, for the authors' code without its optimisations.
  The split is that of Ribeiro et al., KDD 2017, who give only a chart
overrides:
  - model=struc2vec
  - dataset=airports_usa
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.8,0.01]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
control: {name: node2vec, overrides: [model=node2vec]}
metrics:
  accuracy:
    published: 0.634
    pinned: {mean: 0.6792, sd: 0.0245, control: 0.5292}
