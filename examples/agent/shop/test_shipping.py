import unittest

from shipping import shipping_fee


class ShippingTest(unittest.TestCase):
    def test_small_order(self):
        self.assertEqual(shipping_fee(20), 4.90)

    def test_order_at_the_threshold(self):
        self.assertEqual(shipping_fee(50), 0)

    def test_large_order(self):
        self.assertEqual(shipping_fee(80), 0)
