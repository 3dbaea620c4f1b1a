# @package _global_
task:
  about:
    summary: Rank all items for each user of a bipartite graph
    metrics: f1, ndcg, map, mrr, recall and precision, each _at_K

  _target_: runner.tasks.recommendation.Recommendation
  between: null  # the users' type and the items'; null: the target type and its main partner
  split: [0.8, 0.1]  # training and validation fractions of the links
  k: 10
  probe: tuned  # for frozen embeddings; or dot or cosine
  protocol: default  # or bine, that paper's

train:
  weight_decay: 0
  monitor: ndcg_at_${task.k}
