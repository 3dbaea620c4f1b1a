about:
  summary: Link baseline, the product of the two degrees
  paper: Liben-Nowell and Kleinberg, CIKM 2003
  reads: links
  direction: false

_target_: runner.models.baselines.heuristics.DegreeProduct
