"""What a team might write in filemart's place. Each script runs as a process of its own."""

from pathlib import Path

PEERS = Path(__file__).parent
