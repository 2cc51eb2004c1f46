"""Three days of a shop's stock list, as someone's own files."""

from pathlib import Path

_HEADER = "SKU,Product,Price (EUR),In stock\n"
_DAYS = {
    "2024-06-01": "001,Espresso cup,4.50,120\n002,Teapot,21.00,14\n003,Milk jug,9.90,3\n",
    "2024-06-02": "001,Espresso cup,4.50,120\n002,Teapot,18.50,14\n003,Milk jug,9.90,3\n",
    "2024-06-03": "001,Espresso cup,4.50,120\n002,Teapot,18.50,14\n004,Sugar bowl,7.25,40\n",
}


def write(folder: Path) -> None:
    for day, rows in _DAYS.items():
        (folder / f"stock_{day}.csv").write_text(_HEADER + rows)
