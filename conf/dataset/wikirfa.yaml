defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Votes among 11,259 Wikipedia editors
  kind: signed, directed

_target_: runner.datasets.signed_text.load
directed: true
separator: ","
source:
  repository: SherylHYX/pytorch_geometric_signed_directed
  commit: ecdf3fcf94b148ae9350c848e7774915495170d9
  folder: datasets
  sha256:
    wikirfa.csv: 50ee13013689e1bf0862104a09462de3adf7c0d83458cb2b73db4c8858126a71
  citation: >-
    West, Paskov, Leskovec and Potts, "Exploiting Social Network Structure for Person-to-Person
    Sentiment Analysis", TACL 2014.
fold: null
