defaults:
  - _self_
  - task: node_classification  # before dataset, so that a dataset can name its own
  - dataset: karate
  - model: gcn
  - optional tuned: ${model}/${dataset}
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
split_seed: null  # null: the seed also draws the split
device: auto  # a CUDA GPU if there is one; or cpu, cuda or cuda:N
threads: null  # null: every core
output_dir: outputs
resume: false  # true: skip a run that finished with these settings, and continue one that did not
metric: null  # the validation score that `tune` or a sweeper is told; null: the task's main one
view: merged  # how a model for plain graphs sees a typed one: merged, or a metapath's name

train:
  epochs: 200
  lr: 0.01
  weight_decay: 0.0005
  patience: 100  # null: never stop early
  monitor: loss  # the validation score that picks the epoch
  probe_each_epoch: false  # true: that score also picks the epoch of a model with its own loss
  batch_size: null  # on one graph, a number trains on sampled neighbours
  fanouts: null  # how many of them: a number or all, or a list with one for each layer; null: 10

wandb:
  mode: ${oc.env:WANDB_MODE,offline}
  project: ${oc.env:WANDB_PROJECT,graph-runner}
  entity: null

# The runner makes the run folders, so Hydra keeps only its record of a sweep.
hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${output_dir}/sweeps/${now:%Y%m%d-%H%M%S-%f}
    subdir: .
  callbacks:
    sweep:
      _target_: runner.sweep.Announcer
