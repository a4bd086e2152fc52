format: gapsim-trace
version: 1
ranks: 2
complete: true
