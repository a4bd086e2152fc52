# yaml-language-server: $schema=platform.schema.json
# 1,024 nodes on one switch, with the five numbers of textbook LogGP. The values are illustrative:
# 'gapsim calibrate' measures those of a real machine.
nodes: {count: 1024, cores: 1}
network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}
