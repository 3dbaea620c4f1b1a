# @package _global_
task:
  about:
    summary: Predict the next steps of every node's series
    metrics: rmse, mae, r2

  _target_: runner.tasks.forecasting.Forecasting
  history: 12  # the steps that a forecast is made from
  horizon: 3  # the steps that it predicts
  split: [0.7, 0.1]  # training and validation fractions of the time

train:
  epochs: 30
  lr: 0.003
  weight_decay: 0
  patience: 8
  monitor: rmse
