"""What `verify` found, and what it did about it."""

from dataclasses import dataclass, field


@dataclass
class Verdict:
    is_repair: bool
    commits: int = 0
    parts: int = 0
    originals: int = 0
    faults: list[str] = field(default_factory=list)  # those that still stand
    mended: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # no damage, but worth a look
    can_mend: bool = False  # whether a repair would help

    def should_mend(self, fault: str) -> bool:
        """Record a fault that can be mended, and say whether to do so now."""
        (self.mended if self.is_repair else self.faults).append(fault)
        self.can_mend = not self.is_repair
        return self.is_repair

    def unmendable(self, fault: str) -> None:
        self.faults.append(fault)

    @property
    def exit_status(self) -> int:
        return 1 if self.faults else 3 if self.notes else 0
