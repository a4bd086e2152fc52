format: gapsim-trace
version: 1
ranks: 4
complete: true
