about:
  summary: Predict each node's class, or classes
  metrics: accuracy, macro_f1, micro_f1

_target_: runner.tasks.node_classification.NodeClassification
protocol: classifier  # or knn, the HAN paper's; or top_k, the DeepWalk paper's
knn_fraction: 0.2
probe: tuned  # for frozen embeddings; plain is the papers' logistic regression
stratify: true
split: auto  # the published split if there is one; or random; or [train, validation] fractions
inductive: false  # true: training sees no validation or test node
