# yaml-language-server: $schema=platform.schema.json
# A 3-D torus. L is the latency between neighbours, and each further hop adds 40 ns.
nodes: {count: 1024, cores: 4}
network: {L: 1us, o: 600ns, g: 300ns, bandwidth: 5GB/s, eager_limit: 4KiB}
topology: {kind: torus, dimensions: [16, 8, 8], bandwidth: 2GB/s, latency: 40ns}
