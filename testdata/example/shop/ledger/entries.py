from dataclasses import dataclass


@dataclass
class Entry:
    order: str
    cents: int


def record(order: str, cents: int) -> Entry:
    return Entry(order, cents)
