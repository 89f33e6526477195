from shop.checkout.orders import cancel


def test_cancel():
    assert cancel("A1", 100) is None
