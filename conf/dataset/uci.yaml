defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Messages among 1,809 students, in 13 snapshots
  kind: temporal

_target_: runner.datasets.messages.uci
source:
  repository: wyd1502/DGNN
  commit: 7eca3e8e901a5902cd790b575d9eb899dfd12841
  folder: data
  sha256:
    CollegeMsg.txt: e00ba2415373dee52c00616065bcceaa4750e78de60d1855c76470600f10740f
  citation: >-
    Panzarasa, Opsahl and Carley, "Patterns and Dynamics of Users' Behavior and Interaction", JASIST
    2009; Sankar et al., "DySAT: Deep Neural Representation Learning on Dynamic Graphs via Self-
    Attention Networks", WSDM 2020.
