"""The lake: immutable Parquet parts, and the ledger that says which of their rows count.

    parts/<table>/<random>.parquet    rows; small files share a part
    parts/replaced/                   rows that a reload changed, kept for --as-of
    parts/_erased/                    what erased rows are known by, if they come again
    ledger/<n / 1000>/<n>.parquet     commit n. Its `filemart` metadata has the format version, its
                                      own SHA-256, and the parts that it adds and retires
    checkpoints/<n>.parquet           the commits up to n

A load writes its parts and originals, flushes them, creates the next commit, copies that to
archive/_ledger/, and only then removes its file from the landing zone, if that has not changed.
A commit is created by a hard link or a conditional write, so the loser of a race reads the winner's
and decides again. Numbers are never freed, and only a purge or an erasure rewrites a commit, to
blank what it quotes. A build reads the ledger once, so a load cannot split it.
"""
