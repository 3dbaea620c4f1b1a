about:
  summary: Movies, directors and actors; 4,661 movies, 3 classes
  kind: typed

_target_: runner.datasets.gtn_zip.load
nodes: {movie: 4661, director: 2270, actor: 5841}
centre: movie
metapaths:
  MDM: [movie-director, director-movie]
  MAM: [movie-actor, actor-movie]
source:
  repository: cenyk1230/gtn-data
  commit: 2351a2369c5cb5b1d45dae5e0f9a3067cf75d5ec
  sha256:
    gtn-imdb.zip: 87d30c985010906bd54efb151f44834240af3d8c2dc86517b9343870216c81bd
  citation: >-
    Yun et al., "Graph Transformer Networks", NeurIPS 2019.
