# yaml-language-server: $schema=platform.schema.json
# Two generations of nodes, each on its own switch, with parameters that change with message size.
nodes:
  - {names: "old[01-08]", cores: 16}
  - {names: "new[01-08]", cores: 32, speed: 1.6x}
network:
  L: 6us
  send_overhead: 2us + 0.05ns/B
  receive_overhead: 1.5us + 0.08ns/B
  g: 1us
  bandwidth: 15Gbps
  eager_limit: 64KiB
  progress: in-calls
  segments:
    - {from: 8KiB, L: 9us, bandwidth: 24Gbps}
within_node:
  L: 200ns
  o: 120ns
  g: 60ns
  bandwidth: 7GB/s
  eager_limit: 4KiB
  rendezvous: get
  memory_bandwidth: 40GB/s
topology: {kind: switches, count: 2, uplink: 100Gbps, latency: 500ns}
reduction: 0.25ns/B
storage: {latency: 300us, read_bandwidth: 5GB/s, write_bandwidth: 2GB/s}
