"""Numbers as accounts write them: with a currency or a per cent sign, and losses in brackets."""

import re

import pyarrow as pa
import pyarrow.compute as pc

SYMBOL = (
    r"[A-Z]{0,2}[$£¥€₹₩₽₺₪₫₱฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|%"
    r"|\bkr\b\.?|zł|Kč"
)
LOSS = r"^(?:\( ?([\d.,][^()]*?) ?\)|([\d.,][^-]*)-)$"

_AROUND_A_NUMBER = re.compile(rf"{SYMBOL}|^\(|[-)]$")


def plain(texts: pa.Array, symbol: str, has_losses: bool) -> pa.Array:
    """With the symbol $, ($5.25) is -5.25. Any other symbol stays, so that it is no number."""
    if symbol == "%":  # a bare 0.12 may be what a spreadsheet has made of 12%
        texts = pc.if_else(pc.match_substring(texts, "%"), texts, None)
    if symbol:
        sign = re.escape(symbol)
        texts = pc.replace_substring_regex(texts, f"^({sign} *-+|-+ *{sign})$", "0")
        texts = pc.replace_substring_regex(texts, rf"^([-+(]?) *{sign} *| *{sign}(\)?)$", r"\1\2")
    return pc.replace_substring_regex(texts, LOSS, r"-\1\2") if has_losses else texts


def digits(cell: str) -> str:
    """Enough of an amount to show its decimal mark."""
    return _AROUND_A_NUMBER.sub("", cell).strip()
