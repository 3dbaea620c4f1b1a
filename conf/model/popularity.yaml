about:
  summary: Recommendation baseline, the item's degree
  reads: links
  direction: false

_target_: runner.models.baselines.heuristics.Popularity
