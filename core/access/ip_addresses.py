"""What an IP address says about who is calling, or who would be called."""

import ipaddress

from core.store import digest

_PROTOCOL_ASSIGNMENTS = ipaddress.IPv4Network("192.0.0.0/24")  # which older Pythons take to be global
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() in ("localhost", "127.0.0.1") or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def is_public(address: str) -> bool:
    """Whether it is one host on the open internet, and not this machine, its network or a way back into them."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv4Address):
        return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS
    if ip in _NAT64:
        return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
    return ip.is_global and ip in _GLOBAL_UNICAST and ip.sixtofour is None


def bucket_of(address: str) -> str:
    """One of 256. A stranger rarely shares the owner's, a botnet gets no more than these, and no address is kept."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return "00"
    ip = getattr(ip, "ipv4_mapped", None) or ip
    # One subscriber holds a whole IPv6 /64.
    return digest(ip.packed[:8].hex())[:2]
