source: >-
  A user's single run, in github.com/shenweichen/GraphEmbedding/issues/11. The split is that of
  Ribeiro et al., KDD 2017, who give only a chart
overrides:
  - model=struc2vec
  - dataset=airports_brazil
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.8,0.01]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: node2vec, overrides: [model=node2vec]}
metrics:
  accuracy:
    published: 0.778
    pinned: {mean: 0.7400, sd: 0.0827, control: 0.2200}
