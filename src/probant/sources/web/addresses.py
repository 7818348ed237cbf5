"""Which addresses a report may make probant connect to."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# Each of these holds an IPv4 address in its last 32 bits, to which a host or a gateway may pass the connection.
_CARRIERS = [ip_network(network) for network in ("::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96")]
# Python calls these global, or did in some versions: local translation, protocol assignments, Azure's host.
_NOT_PUBLIC = [ip_network(network) for network in ("64:ff9b:1::/48", "192.0.0.0/24", "168.63.129.16/32")]


def is_public(written: str) -> bool:
    """Whether an IP address is on the internet, rather than on this machine or a private network."""
    address = ip_address(written.partition("%")[0])
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRIERS):
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local or address.teredo:
            return False
        else:
            address = address.sixtofour or address
    is_special = address.is_multicast or address.is_reserved or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not is_special
