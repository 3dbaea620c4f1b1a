# @package _global_
task:
  about:
    summary: Predict a number for each graph
    metrics: rmse, mae, r2

  _target_: runner.tasks.graph_prediction.GraphRegression
  folds: 10  # 1: a single split
  split: auto  # the published folds if there are any; or random
  readout: auto  # the model's own, or else sum; or mean, max, set2set or virtual

train:
  epochs: 100
  lr: 0.003
  weight_decay: 0
  patience: 30
  monitor: rmse
