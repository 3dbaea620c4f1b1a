about:
  summary: Forecasting baseline, in which nothing changes
  reads: series

_target_: runner.models.baselines.last_value.LastValue
