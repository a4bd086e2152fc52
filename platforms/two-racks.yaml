# yaml-language-server: $schema=platform.schema.json
# Nodes and links from a SimGrid file, and beside them the LogGP values that it cannot hold.
topology: {kind: simgrid, file: two-racks.xml}
network: {L: 4us, o: 1us, g: 500ns, bandwidth: 25Gbps, eager_limit: 64KiB}
