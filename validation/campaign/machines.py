"""The machines of the campaign."""

from dataclasses import dataclass

# Of an Ethernet frame of 1514 bytes, TCP's payload is 1448.
PAYLOAD_SHARE = 1448 / 1514


@dataclass(frozen=True)
class Machine:
    ranks: int
    mbits: int = 0  # Each node's link on the test bed; 0 is shared memory.
    uplink_mbits: int = 0
    tcp: str = ""  # The congestion control, if not the host's.

    @property
    def name(self) -> str:
        if not self.mbits:
            return f"shm{self.ranks}"
        uplink = f"u{self.uplink_mbits}" if self.uplink_mbits else ""
        return f"{self.ranks}x{self.mbits}{uplink}{self.tcp}"

    @property
    def other(self) -> "Machine":
        """Where a program is recorded to predict this machine unseen."""
        return Machine(self.ranks, 0 if self.mbits else 200)

    @property
    def uplink_bytes_per_second(self) -> float:
        return self.uplink_mbits * 1e6 / 8 * PAYLOAD_SHARE

    def enclosure(self) -> list[str]:
        """The command within which mpirun reaches this machine."""
        if not self.mbits:
            return []
        uplink = ["--uplink", f"{self.uplink_mbits}mbit"] if self.uplink_mbits else []
        tcp = ["--tcp", self.tcp] if self.tcp else []
        return ["gapsim-testbed", "--nodes", str(self.ranks), "--rate", f"{self.mbits}mbit",
                *uplink, *tcp, "--"]

    def launcher(self) -> list[str]:
        # Naming ob1, which wins anyway, saves each start the search for other hardware.
        command = ["mpirun", "-np", str(self.ranks), "--mca", "pml", "ob1"]
        if not self.mbits and self.ranks > 2:
            command += ["--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
        return command


# Two cores shape about 200 Mbit/s in all. Beyond that the links no longer keep their rate.
MACHINES = [
    Machine(2),
    Machine(2, 50),
    Machine(2, 100),
    Machine(4, 25),
    Machine(4, 50),
    Machine(4, 50, 25),
    Machine(8, 12),
    Machine(8, 25),
    Machine(8, 25, 50),
    Machine(4, 50, tcp="cubic"),
    Machine(8, 25, tcp="cubic"),
]
