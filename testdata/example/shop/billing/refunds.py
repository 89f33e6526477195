"""Paying money back."""

from shop.ledger.entries import record


def refund(order: str, cents: int):
    return record(order, -cents)
