about:
  summary: Link baseline in which rare shared neighbours count more
  paper: Adamic and Adar, Social Networks 2003
  reads: links
  direction: false

_target_: runner.models.baselines.heuristics.AdamicAdar
