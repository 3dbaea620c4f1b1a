about:
  summary: Temporal baseline, how often a pair was linked before
  reads: snapshot_links
  weights: true
  direction: false

_target_: runner.models.baselines.heuristics.PastCounts
