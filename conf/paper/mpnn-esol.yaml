source: >-
  No published number has these inputs. MPNN must be ahead of a model that ignores the bonds
overrides: [model=mpnn, dataset=esol, task.readout=sum]
seeds: [0]
folds: 10
control: {name: mlp, overrides: [model=mlp]}
metrics:
  rmse:
    published: null
    pinned: {mean: 0.6854, sd: 0.1127, control: 1.0688}
