"""Whether a file's dates start with the day or the month: one answer for the whole file."""

import re
from collections import Counter
from collections.abc import Iterable

from loaders.doubts import Doubt, Fix
from loaders.formats.open_questions import FROM_ENVIRONMENT, answer, unanswered
from loaders.formats.times import DAY_AND_MONTH, Order
from loaders.records import InputFile
from loaders.settings import SourceSpec

Dates = Iterable[str | tuple[str, int | None]]  # each with its row's month, if the file has that

_DOTNET = re.compile(r"[1-9]\d?/[1-9]\d?/\d{4} [1-9]\d?:\d\d:\d\d\s[AP]M")
_PROOFS_THAT_SETTLE = 100
_ORDERS: dict[str, Order] = {"dmy": "dmy", "mdy": "mdy"}


def shown(dates: Dates, dotnet: bool = False) -> tuple[Order | None, str]:
    """The order that these dates prove, if any, and the first date for which it matters.

    Proof is a day over 12, or a row's month. With `dotnet` and no proof, the form
    6/5/2014 1:02:03 PM has the month first.
    """
    proofs, example = Counter[Order](), ""
    for value in dates:
        text, month = (value, None) if isinstance(value, str) else value
        if not (match := DAY_AND_MONTH.fullmatch(text := text.strip())):
            continue
        months: dict[Order, int] = {"mdy": int(match["first"]), "dmy": int(match["next"])}
        possible = [order for order in months if 1 <= months[order] <= 12]
        if months["mdy"] == months["dmy"] or not possible or max(months.values()) > 31:
            continue
        example, dotnet = example or text, dotnet and _DOTNET.fullmatch(text) is not None
        fitting = [order for order in possible if months[order] == month] or possible
        if len(fitting) == 1:
            proofs[fitting[0]] += 1
            if len(proofs) == 1 and proofs.total() >= _PROOFS_THAT_SETTLE:
                break
    for order, count in proofs.items():
        if count >= 0.9 * proofs.total():  # a stray date is its own row's fault
            return order, example
    return "mdy" if dotnet and example and not proofs else None, example


def settle(dates: Dates, file: InputFile, spec: SourceSpec = FROM_ENVIRONMENT) -> Order | None:
    """As all of a file's dates show, or else as it is set. None where it makes no difference."""
    order, example = shown(dates, spec.dotnet_dates)
    if order and spec.date_order and order != (declared := answer(file, spec, "date_order")):
        fix = Fix("If the order has changed, for new files only", {"date_order": order})
        raise Doubt(f"its dates are {order}, but {declared} is declared.", [fix])
    if order or not example:
        return order
    if order := given(file, spec):
        return order
    raise unanswered(
        f"its dates, such as {example}, could have the day or the month first.",
        [Fix("If the day", {"date_order": "dmy"}), Fix("If the month", {"date_order": "mdy"})],
        spec,
    )


def given(file: InputFile, spec: SourceSpec) -> Order | None:
    return _ORDERS.get(answer(file, spec, "date_order"))
