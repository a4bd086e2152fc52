# Messages cost nothing, so a prediction is the program's computation and its imbalance.
nodes: {count: 8, cores: 1}
network: {L: 0s, o: 0s, g: 0s, G: 0ns/B}
