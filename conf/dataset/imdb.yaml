about:
  summary: Movies that share an actor or a director; 4,780 movies, 3 classes
  kind: typed

_target_: runner.datasets.han_mat.load
node_type: movie
relations: {same-actor: MAM, same-director: MDM}
metapaths:
  MAM: [same-actor]
  MDM: [same-director]
source:
  repository: cenyk1230/han-data
  commit: b14b1501c7d89759498b547bbcf15e49e9330d5c
  sha256:
    han-imdb.zip: c664d0c20d11b127eb04451708d131426da3d35e916405ebfb192ce88fddcbf2
  citation: >-
    Wang et al., "Heterogeneous Graph Attention Network", WWW 2019.
