# A small cluster with power values, for the examples in docs/energy.md. They are plausible for a
# two-socket node, and were not measured.
nodes: {count: 16, cores: 8}
network: {L: 2.5us, o: 1.5us, g: 1us, bandwidth: 10Gbps, eager_limit: 64KiB}
within_node: {L: 0.3us, o: 0.1us, g: 0.1us, bandwidth: 5GB/s, memory_bandwidth: 20GB/s}
collectives: openmpi-4.1
power: {base: 95W, compute: 12W, poll: 9W, copy: 11W, link: 1W}
