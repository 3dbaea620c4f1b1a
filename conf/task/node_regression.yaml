about:
  summary: Predict a number for each node
  metrics: rmse, mae, r2

_target_: runner.tasks.node_regression.NodeRegression
split: auto  # the published split if there is one; or random; or [train, validation] fractions
inductive: false  # true: training sees no validation or test node
