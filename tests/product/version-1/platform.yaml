# Fitted by gapsim calibrate.
# samples: platform.samples.csv
# measured on: node0
# date: 2027-01-02 17:45 UTC
# MPI: Open MPI v4.1.4
# system noise: 0.92% of a core, at most 34.15 us at a time
# median error within a node, up to 64 MiB: round trips 2.3% (at sizes left out), send overhead
#   0.0%, receive overhead 1.9%, trains 97.5%
# note: all ranks were on one node, so 'network' holds the values within a node

nodes: {count: 2, cores: 2, speed: 9.715Gflop/s}
recorded_speed: 9.715Gflop/s
network:
  L: 121.8ns
  send_overhead: 20ns
  isend_overhead: 29.79ns
  receive_overhead: 206.3ns
  post_overhead: 20ns
  g: 109.2ns
  G: 0ps/B
  eager_limit: 4040B
  inline_limit: 256B
  rendezvous: get
  progress: in-calls
  segments:
    - from: 10B
      L: 99.32ns
      send_overhead: 20ns
      isend_overhead: 20.01ns
      receive_overhead: 276.1ns
      g: 155.7ns
      bandwidth: 8.552GB/s
    - from: 257B
      L: 102ns + 21.25ps/B
      send_overhead: 30.07ns
      isend_overhead: 30.07ns
      receive_overhead: 421ns
      g: 261.4ns
      bandwidth: 10.67GB/s
    - from: 684B
      L: 255.2ns + 10.29ps/B
      send_overhead: 37.61ns
      isend_overhead: 37.61ns
      receive_overhead: 440.1ns
      g: 334.6ns
      G: 0ps/B
    - from: 1708B
      L: 242.2ns + 68.63ps/B
      send_overhead: 48.89ns
      isend_overhead: 48.89ns
      receive_overhead: 468.5ns
      g: 348.8ns
    - from: 2109B
      L: 181.4ns + 25.99ps/B
      send_overhead: 57.46ns
      isend_overhead: 57.46ns
      receive_overhead: 359.3ns + 59.88ps/B
      g: 348.5ns
    - from: 4041B
      L: 121.8ns
      send_overhead: 20ns
      isend_overhead: 20ns
      receive_overhead: 1.644us
      g: 109.2ns
      bandwidth: 12.41GB/s
    - {from: 875337B, receive_overhead: 251ns, bandwidth: 11.2GB/s}
    - {from: 2498062B, bandwidth: 9.352GB/s}
    - {from: 4563788B, bandwidth: 8.042GB/s}
    - {from: 7302894B, receive_overhead: 31.39us, G: 142ps/B}
    - {from: 16899230B, receive_overhead: 251ns, bandwidth: 6.358GB/s}
reduction: 10.2ps/B
collectives: openmpi-4.1
