# @package _global_
task:
  about:
    summary: Tell held-out links from pairs without one
    metrics: auc, ap, mrr, hits_at_K

  _target_: runner.tasks.link_prediction.LinkPrediction
  between: null  # two node types; null: the target type and its main partner
  split: [0.85, 0.05]  # training and validation fractions of the links
  hits: [10, 50]
  probe: tuned  # for frozen embeddings; or dot, their plain dot product

train:
  weight_decay: 0
  monitor: auc
