about:
  summary: Links between 2,405 Wikipedia pages, 17 classes
  kind: plain, or directed

_target_: runner.datasets.edge_list.load
edges: Wiki_edgelist.txt
labels: Wiki_category.txt
headed: []
directed: false  # true keeps the links' direction
source:
  repository: thunlp/OpenNE
  commit: 7b86f4ca25fca3f441f593335fa57dc7dffb3b29
  folder: data/wiki
  sha256:
    Wiki_edgelist.txt: 72fccd28e5a927a752b6fbf38c971884b0a783dd124c5e8e2c9e27ac7bdd84f5
    Wiki_category.txt: 600541ba4563097b1e1796b6b0ffa110f17a0e71b1ac7e5c66dc11c512077774
  citation: >-
    Sen et al., "Collective Classification in Network Data", AI Magazine, 2008.
