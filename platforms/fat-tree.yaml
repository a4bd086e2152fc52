# yaml-language-server: $schema=platform.schema.json
# 32 leaf switches of 32 nodes under 16 spines: traffic between leaves is oversubscribed 2 to 1.
nodes: {count: 1024, cores: 1}
network: {L: 2.5us, o: 1.5us, g: 1us, bandwidth: 10GB/s, eager_limit: 64KiB}
topology: {kind: fat-tree, down: [32, 32], up: [1, 16]}
