# yaml-language-server: $schema=platform.schema.json
# Grid'5000 graphene, Ethernet. The timings are the SimGrid team's, from
# github.com/Ezibenroc/platform-calibration (899f044, MIT licence). They are of two nodes; the node
# count and the star are placeholders.
#   gapsim calibrate -o graphene.yaml --from graphene --nodes 64
#
# Fitted by gapsim calibrate.
# samples: graphene
# measured by: SimGrid's calibration
# median error between nodes, up to 966.7 KiB: round trips 2.6% (at sizes left out), send overhead
#   1.3%, receive overhead 6.4%
# note: no two ranks shared a node, so messages within one take the network's values
# note: g was not measured between nodes, and is left at 0
# note: progress was not tested between nodes, and is left at its default
# note: the eager limit between nodes lies between 62793 B and 65626 B
# note: 'streams' takes 3 nodes to measure, and is left at 1

nodes: {count: 64, cores: 1}
network:
  L: 17.59us
  send_overhead: 3.816us
  isend_overhead: 3.639us + 299.5ps/B
  receive_overhead: 12.34us
  post_overhead: 0s
  g: 0s
  bandwidth: 49.33MB/s
  eager_limit: 62793B
  segments:
    - from: 1415B
      L: 57.41us
      send_overhead: 4.432us + 740.4ps/B
      isend_overhead: 4.116us + 712.8ps/B
      receive_overhead: 16.13us + 1.651ns/B
      overlap: 0s + 2.391ns/B
      bandwidth: 243.8MB/s
    - from: 4002B
      L: 81.06us
      send_overhead: 7.569us
      isend_overhead: 7.097us
      receive_overhead: 24.96us
      overlap: 0s
      bandwidth: 422.2MB/s
    - from: 5648B
      L: 100.8us
      send_overhead: 6.808us + 209.7ps/B
      isend_overhead: 6.415us + 202.1ps/B
      receive_overhead: 20.5us + 863.7ps/B
      overlap: 0s + 1.073ns/B
      bandwidth: 289.1MB/s
    - from: 10838B
      L: 156us
      send_overhead: 9.247us
      isend_overhead: 8.729us
      receive_overhead: 35.17us
      overlap: 0s
      bandwidth: 326.9MB/s
    - from: 13042B
      L: 64.94us
      send_overhead: 7.596us + 158.1ps/B
      isend_overhead: 7.022us + 160ps/B
      receive_overhead: 20.21us + 1.006ns/B
      overlap: 0s + 1.164ns/B
      bandwidth: 117.5MB/s
    - from: 62794B
      L: 18.84us
      send_overhead: 3.816us
      isend_overhead: 3.816us
      receive_overhead: 12.34us
      overlap: 0s
      bandwidth: 89.92MB/s
    - {from: 86097B, L: 1.39ms, bandwidth: 2.937GB/s}
    - {from: 97108B, L: 1.15ms, G: 0ps/B}
    - {from: 136659B, L: 1.453ms}
    - {from: 145004B, L: 1.874ms, bandwidth: 3.329GB/s}
    - {from: 161131B, L: 233.3us, bandwidth: 113.8MB/s}
