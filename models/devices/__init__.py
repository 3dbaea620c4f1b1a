"""Running the same models on a GPU, whether or not DGL was built for one."""
