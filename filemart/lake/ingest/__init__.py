"""From delivered files to ledger commits: find them, read them, record them."""
