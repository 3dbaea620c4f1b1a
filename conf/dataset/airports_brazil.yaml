about:
  summary: Flights in Brazil; 131 airports, 4 levels of activity
  kind: plain

_target_: runner.datasets.edge_list.load
edges: brazil-airports.edgelist
labels: labels-brazil-airports.txt
headed: [labels-brazil-airports.txt]
directed: false
source:
  repository: leoribeiro/struc2vec
  commit: 77b4cc63e79a37b1496f340c7772d932038417ec
  folder: graph
  sha256:
    brazil-airports.edgelist: 896b7bd460ad2da9160888d99bc9099ffe8ed7de3e410833889ea393831bcaa7
    labels-brazil-airports.txt: 8f9d19f10192fbaeb91dfb46dd7eae0fef28bfe1272d41ab96a4494a0d06785f
  citation: >-
    Ribeiro, Saverese and Figueiredo, "struc2vec: Learning Node Representations from Structural
    Identity", KDD 2017.
