source: >-
  Li, Zhang and Song, "GCN-LASE", IJCAI 2019. This checks its ordering, on another sample of DBLP
  made by its recipe
overrides: [model=lase, dataset=dblp_coauthor]
seeds: [0, 1, 2, 3, 4]
control:
  - {name: LASE-concat, overrides: [model.variant=concat]}
  - {name: graphsage, overrides: [model=graphsage]}
  - {name: gcn, overrides: [model=gcn]}
metrics:
  accuracy:
    published: null
    pinned: {mean: 0.4035, sd: 0.0039, control: 0.4045}
