"""AMQP's narrow and decimal numbers, which .NET sends for `float` and `decimal`."""

from proton import decimal32, decimal64, decimal128, float32

from loaders.formats.numbers import single_as_meant

# IEEE 754's decimal formats: their bits, the bits of the exponent, and its bias.
_DECIMALS = {decimal32: (32, 8, 101), decimal64: (64, 10, 398), decimal128: (128, 14, 6176)}


def as_float(value: object) -> object:
    """Such a number as the float of the digits that its sender had. Other values pass."""
    if isinstance(value, float32):
        return single_as_meant(float(value))
    if type(value) in _DECIMALS and isinstance(value, bytes | int):
        width, exponent_width, bias = _DECIMALS[type(value)]
        packed = int.from_bytes(value) if isinstance(value, bytes) else int(value)
        return _decimal(f"{packed:0{width}b}", exponent_width, bias)
    return value


def _decimal(bits: str, exponent_width: int, bias: int) -> float:
    """A sign, an exponent and an integer. Proton leaves them packed."""
    sign, rest = bits[0], bits[1:]
    if rest.startswith("1111"):
        return float("nan")  # or infinity, which is no reading either
    if rest.startswith("11"):  # this mark stands for an integer that starts with 100
        exponent, integer = rest[2 : 2 + exponent_width], "100" + rest[2 + exponent_width :]
    else:
        exponent, integer = rest[:exponent_width], rest[exponent_width:]
    return float(f"{'-' * int(sign)}{int(integer, 2)}e{int(exponent, 2) - bias}")
