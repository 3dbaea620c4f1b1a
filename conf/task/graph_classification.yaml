# @package _global_
task:
  about:
    summary: Predict each graph's class
    metrics: accuracy, macro_f1, micro_f1

  _target_: runner.tasks.graph_prediction.GraphClassification
  folds: 10  # 1: a single split
  split: auto  # the published folds if there are any; or random
  readout: auto  # the model's own, or else sum; or mean, max, set2set or virtual
  protocol: default  # or best_epoch, the GIN paper's

train:
  epochs: 100
  lr: 0.003
  weight_decay: 0
  patience: 30
  monitor: accuracy
