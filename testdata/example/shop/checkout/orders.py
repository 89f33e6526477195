"""Placing and cancelling orders."""

from shop.billing.refunds import refund


def cancel(order: str, cents: int):
    refund(order, cents)
