defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Friends and foes of 82,140 users; 549,202 edges
  kind: signed, directed

_target_: runner.datasets.signed_text.load
directed: true
separator: "\t"
source:
  repository: thanospappas/ESl
  commit: 1ff83d069131388b0d4a2f8f195ca90a2e5006f9
  folder: datasets
  sha256:
    soc-sign-Slashdot090221.txt.gz: 55e69b402f2d40bc40e36c7c1211557a3d61927d5a45817f8d3db2d367080ca7
  citation: >-
    Leskovec, Huttenlocher and Kleinberg, "Signed Networks in Social Media", CHI 2010. The data is
    from SNAP.
fold: null
