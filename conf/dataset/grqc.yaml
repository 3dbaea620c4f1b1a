defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Co-authorship in general relativity; 5,242 authors, no labels
  kind: plain

_target_: runner.datasets.edge_list.load
edges: ca-Grqc.txt
labels: null
headed: [ca-Grqc.txt]
directed: false
source:
  repository: suanrong/SDNE
  commit: ad599a52ef1c5a935d60ab8455e7da419e058840
  folder: GraphData
  sha256:
    ca-Grqc.txt: 5bb877dce0399a46a6c0cd76173c59352dc90c23358b129806372dbb07519d3c
  citation: >-
    Leskovec, Kleinberg and Faloutsos, "Graph Evolution: Densification and Shrinking Diameters",
    ACM TKDD, 2007.
