about:
  summary: Link baseline, the number of shared neighbours
  paper: Liben-Nowell and Kleinberg, CIKM 2003
  reads: links
  direction: false

_target_: runner.models.baselines.heuristics.CommonNeighbours
