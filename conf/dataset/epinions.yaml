defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Trust among 131,828 reviewers; 841,372 edges
  kind: signed, directed

_target_: runner.datasets.signed_text.load
directed: true
separator: "\t"
source:
  repository: thanospappas/ESl
  commit: 1ff83d069131388b0d4a2f8f195ca90a2e5006f9
  folder: datasets
  sha256:
    soc-sign-epinions.txt.gz: 214513a32f1375695ceab7d7581e463ebe44daa573492de699b0c5d1cf3dde60
  citation: >-
    Leskovec, Huttenlocher and Kleinberg, "Signed Networks in Social Media", CHI 2010. The data is
    from SNAP.
fold: null
