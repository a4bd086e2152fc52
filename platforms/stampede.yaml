# yaml-language-server: $schema=platform.schema.json
# TACC Stampede, InfiniBand. The timings are the SimGrid team's, from
# github.com/Ezibenroc/platform-calibration (899f044, MIT licence). They are of two nodes; the node
# count and the star are placeholders.
#   gapsim calibrate -o stampede.yaml --from stampede --nodes 64
#
# Fitted by gapsim calibrate.
# samples: stampede
# measured by: SimGrid's calibration
# median error between nodes, up to 966.7 KiB: round trips 0.3% (at sizes left out), send overhead
#   2.0%, receive overhead 45.7%
# note: no two ranks shared a node, so messages within one take the network's values
# note: g was not measured between nodes, and is left at 0
# note: late receives between nodes do not fit within the round trips, so the split between L and o
#   is uncertain
# note: progress was not tested between nodes, and is left at its default
# note: the eager limit between nodes lies between 17107 B and 17498 B
# note: 'streams' takes 3 nodes to measure, and is left at 1

nodes: {count: 64, cores: 1}
network:
  L: 0s
  send_overhead: 610.4ns
  isend_overhead: 472.4ns + 329.3ps/B
  receive_overhead: 704ns + 1.569ns/B
  post_overhead: 0s
  overlap: 0s + 1.569ns/B
  g: 0s
  bandwidth: 637.2MB/s
  eager_limit: 17107B
  rendezvous: get
  segments:
    - from: 152B
      send_overhead: 610ns
      isend_overhead: 440.4ns + 96.44ps/B
      receive_overhead: 1.331us + 535.3ps/B
      overlap: 0s + 535.3ps/B
      bandwidth: 1.868GB/s
    - from: 671B
      send_overhead: 661.8ns
      isend_overhead: 515.4ns
      receive_overhead: 1.341us + 512.8ps/B
      overlap: 0s + 393.9ps/B
      bandwidth: 2.539GB/s
    - from: 1681B
      send_overhead: 600.2ns + 56.5ps/B
      isend_overhead: 448.4ns + 53.9ps/B
      receive_overhead: 1.916us + 212.9ps/B
      overlap: 0s + 172.8ps/B
      bandwidth: 5.787GB/s
    - from: 5162B
      send_overhead: 631.8ns + 63.58ps/B
      isend_overhead: 448.5ns + 61.49ps/B
      receive_overhead: 2.069us + 215.2ps/B
      overlap: 0s + 106.5ps/B
      bandwidth: 9.391GB/s
    - from: 14726B
      send_overhead: 1.619us
      isend_overhead: 1.417us
      receive_overhead: 0s + 348.2ps/B
      overlap: 703.1ns + 53.55ps/B
      bandwidth: 9.872GB/s
    - from: 17108B
      L: 3.049us
      send_overhead: 610.4ns
      isend_overhead: 610.4ns
      receive_overhead: 704ns
      overlap: 0s
      G: 194ps/B
    - {from: 313262B, L: 1.209us, G: 199ps/B}
