about:
  summary: Flights in Europe; 399 airports, 4 levels of activity
  kind: plain

_target_: runner.datasets.edge_list.load
edges: europe-airports.edgelist
labels: labels-europe-airports.txt
headed: [labels-europe-airports.txt]
directed: false
source:
  repository: leoribeiro/struc2vec
  commit: 77b4cc63e79a37b1496f340c7772d932038417ec
  folder: graph
  sha256:
    europe-airports.edgelist: bd202178d0d1253c15bd3c9a22cc2a25f630244bbef9060bc30adbf0a5e130f6
    labels-europe-airports.txt: 92bace031cc02937ac9629d6c69387458e5d5016a7dab98490fbf33e392cec4e
  citation: >-
    Ribeiro, Saverese and Figueiredo, "struc2vec: Learning Node Representations from Structural
    Identity", KDD 2017.
