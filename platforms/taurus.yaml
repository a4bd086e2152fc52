# yaml-language-server: $schema=platform.schema.json
# Grid'5000 taurus, 10 Gbit/s Ethernet. The timings are the SimGrid team's, from
# github.com/Ezibenroc/platform-calibration (899f044, MIT licence).
#   gapsim calibrate -o taurus.yaml --from taurus --from-within-node taurus-intranode --nodes 16 --cores 12
#
# Fitted by gapsim calibrate.
# samples: taurus and taurus-intranode
# measured by: SimGrid's calibration
# median error between nodes, up to 966.7 KiB: round trips 10.0% (at sizes left out), send overhead
#   1.1%, receive overhead 1.4%
# median error within a node, up to 966.7 KiB: round trips 0.8% (at sizes left out), send overhead
#   0.9%, receive overhead 0.8%
# note: g was not measured between nodes, and is left at 0
# note: progress was not tested between nodes, and is left at its default
# note: the eager limit between nodes lies between 62793 B and 65626 B
# note: 'streams' takes 3 nodes to measure, and is left at 1
# note: g was not measured within a node, and is left at 0
# note: progress was not tested within a node, and is left at its default
# note: the eager limit within a node lies between 62793 B and 65626 B

nodes: {count: 16, cores: 12}
network:
  L: 8.297us
  send_overhead: 3.781us
  isend_overhead: 3.625us
  receive_overhead: 3.543us
  post_overhead: 0s
  g: 0s
  bandwidth: 32.48MB/s
  eager_limit: 62793B
  segments:
    - from: 440B
      L: 0s
      send_overhead: 3.837us
      isend_overhead: 3.701us
      receive_overhead: 0s + 5.104ns/B
      overlap: 3.837us
      bandwidth: 23.88MB/s
    - from: 735B
      send_overhead: 3.872us
      isend_overhead: 3.714us
      receive_overhead: 2.904us + 1.16ns/B
      overlap: 3.872us
      bandwidth: 48.58MB/s
    - from: 770B
      L: 24.54us
      send_overhead: 3.887us
      isend_overhead: 3.741us
      receive_overhead: 3.834us
      overlap: 0s
      G: 0ps/B
    - from: 1325B
      L: 0s
      send_overhead: 3.918us
      isend_overhead: 3.801us
      receive_overhead: 0s + 2.775ns/B
      overlap: 3.918us
      bandwidth: 71.63MB/s
    - from: 1415B
      L: 33.91us
      send_overhead: 3.991us + 97.25ps/B
      isend_overhead: 3.756us + 84.48ps/B
      receive_overhead: 6.488us + 249.5ps/B
      overlap: 0s + 346.7ps/B
      bandwidth: 738.2MB/s
    - from: 62794B
      L: 77.83us
      send_overhead: 3.781us
      isend_overhead: 3.781us
      receive_overhead: 3.543us
      overlap: 0s
      bandwidth: 887.4MB/s
    - {from: 128501B, L: 96.72us, bandwidth: 809.4MB/s}
    - {from: 313262B, L: 8.733us, bandwidth: 668.1MB/s}
within_node:
  L: 0s
  send_overhead: 5.775us
  isend_overhead: 5.677us
  receive_overhead: 4.537us
  post_overhead: 0s
  overlap: 3.554us
  g: 0s
  bandwidth: 3.035GB/s
  eager_limit: 62793B
  segments:
    - from: 1415B
      send_overhead: 6.049us + 158.5ps/B
      isend_overhead: 5.921us + 146.7ps/B
      receive_overhead: 4.658us + 200.4ps/B
      overlap: 3.628us + 317.4ps/B
      bandwidth: 3.759GB/s
    - from: 15238B
      send_overhead: 6.64us + 112.3ps/B
      isend_overhead: 6.483us + 102.8ps/B
      receive_overhead: 4.944us + 200.7ps/B
      overlap: 3.704us + 207.3ps/B
      bandwidth: 6.089GB/s
    - from: 30895B
      send_overhead: 10.99us
      isend_overhead: 10.53us
      receive_overhead: 8.831us + 190.5ps/B
      overlap: 10.99us
      bandwidth: 5.743GB/s
    - from: 33678B
      send_overhead: 8.22us + 139.3ps/B
      isend_overhead: 7.842us + 135.8ps/B
      receive_overhead: 8.258us + 224.7ps/B
      overlap: 5.344us + 185.1ps/B
      bandwidth: 5.819GB/s
    - from: 62794B
      L: 7.696us
      send_overhead: 5.775us
      isend_overhead: 5.775us
      receive_overhead: 4.537us
      overlap: 0s
      bandwidth: 5.073GB/s
    - {from: 86815B, L: 10.75us, bandwidth: 5.909GB/s}
    - {from: 128501B, L: 14.76us, bandwidth: 6.446GB/s}
    - {from: 195451B, L: 18.06us, bandwidth: 6.376GB/s}
    - {from: 259389B, L: 21.21us, bandwidth: 6.321GB/s}
    - {from: 313262B, L: 7.513us, bandwidth: 4.92GB/s}
