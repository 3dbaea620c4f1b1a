about:
  summary: Flights in the USA; 1,190 airports, 4 levels of activity
  kind: plain

_target_: runner.datasets.edge_list.load
edges: usa-airports.edgelist
labels: labels-usa-airports.txt
headed: [labels-usa-airports.txt]
directed: false
source:
  repository: leoribeiro/struc2vec
  commit: 77b4cc63e79a37b1496f340c7772d932038417ec
  folder: graph
  sha256:
    usa-airports.edgelist: c73fec3eef27ed6d6ef4d8dfa7fd1604b959601a38d399eeaa1f87e8d8d58fc0
    labels-usa-airports.txt: d4062ff3b3a67c3ae72b581bb68228433223e35d6f0b2d41844d197ad3772195
  citation: >-
    Ribeiro, Saverese and Figueiredo, "struc2vec: Learning Node Representations from Structural
    Identity", KDD 2017.
