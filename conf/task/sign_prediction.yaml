# @package _global_
task:
  about:
    summary: Predict whether held-out edges are positive or negative
    metrics: auc, accuracy, f1, macro_f1

  _target_: runner.tasks.sign_prediction.SignPrediction
  split: [0.7, 0.1]  # training and validation fractions of the linked pairs
  protocol: default  # or sgcn or sigat: that paper's split and probe

train:
  weight_decay: 0
  monitor: auc
