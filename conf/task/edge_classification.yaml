about:
  summary: Predict each edge's class
  metrics: accuracy, macro_f1, micro_f1

_target_: runner.tasks.edge_classification.EdgeClassification
split: [0.6, 0.2]  # training and validation fractions of the labelled pairs
