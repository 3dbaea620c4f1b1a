# @package _global_
task:
  about:
    summary: Tell held-out links from pairs without one
    metrics: auc, ap, mrr, hits_at_K

  _target_: runner.tasks.link_prediction.LinkPrediction
  between: null  # two node types; null: the target type and its main partner
  split: [0.85, 0.05]  # training and validation fractions of the links
  hits: [10, 50]
  probe: tuned  # for frozen embeddings; or dot, cosine or gaussian
  edge_types: each  # scored apart and averaged, if there are several; or merged; or a list
  steps: 1  # with times: predict this many last snapshots, or all; null ignores the times
  protocol: default  # or gatne, bine or dysat: that paper's split and scores

train:
  weight_decay: 0
  monitor: auc
