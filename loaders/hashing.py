"""Short names for long texts. Lakes and homes store them, so they must never change."""

import hashlib


def short_hash(text: str, digits: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]
