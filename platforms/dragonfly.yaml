# yaml-language-server: $schema=platform.schema.json
# Eight groups of 128 nodes, with four cables between any two groups.
nodes: {count: 1024, cores: 16}
network: {L: 1.2us, o: 400ns, g: 100ns, bandwidth: 100Gbps, eager_limit: 8KiB}
within_node: {L: 150ns, o: 100ns, g: 50ns, bandwidth: 8GB/s, memory_bandwidth: 60GB/s}
topology:
  kind: dragonfly
  groups: 8
  chassis: 4
  routers: 8
  nodes_per_router: 4
  group_cables: 4
  latency: 100ns
