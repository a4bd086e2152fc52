# yaml-language-server: $schema=platform.schema.json
# ANL Tukey, InfiniBand. The netgauge timings are the CODES project's (UChicago Argonne, LLC), from
# github.com/codes-org/codes (a5958cf, BSD-style licence). They are of two nodes; the node count
# and the star are placeholders.
#   gapsim calibrate -o tukey.yaml --from ng-mpi-tukey.dat --nodes 64
#
# Fitted by gapsim calibrate.
# samples: ng-mpi-tukey.dat
# measured by: netgauge
# median error between nodes, up to 64 MiB: round trips 3.7% (at sizes left out), send overhead
#   1.7%, receive overhead 2.7%, trains 6.0%
# note: no two ranks shared a node, so messages within one take the network's values
# note: progress was not tested between nodes, and is left at its default
# note: the eager limit between nodes lies between 8192 B and 16384 B
# note: 'streams' takes 3 nodes to measure, and is left at 1

nodes: {count: 64, cores: 1}
network:
  L: 3.108us + 1.836ns/B
  send_overhead: 1.148us + 1.105ns/B
  isend_overhead: 1.148us + 1.105ns/B
  receive_overhead: 1.094us
  post_overhead: 0s
  g: 1.097us
  bandwidth: 1.312GB/s
  eager_limit: 8KiB
  rendezvous: get
  segments:
    - from: 182B
      L: 4.482us + 411ps/B
      send_overhead: 1.088us + 191.8ps/B
      isend_overhead: 1.088us + 191.8ps/B
      receive_overhead: 920.9ns + 391ps/B
      g: 906ns
      bandwidth: 2.51GB/s
    - from: 8193B
      L: 7.719us
      send_overhead: 1.148us
      isend_overhead: 1.148us
      receive_overhead: 1.094us
      g: 1.097us
      bandwidth: 2.007GB/s
    - {from: 5931642B, L: 3.244us, bandwidth: 1.933GB/s}
