FREE_FROM = 50
FEE = 4.90


def shipping_fee(total):
    return 0 if total > FREE_FROM else FEE
