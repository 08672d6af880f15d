"""What an IP address says about who is calling."""

import ipaddress

from core.store import digest


def is_loopback(host: str) -> bool:
    try:
        return host.lower() in ("localhost", "127.0.0.1") or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def bucket_of(address: str) -> str:
    """One of 256. A stranger rarely shares the owner's, a botnet gets no more than these, and no address is kept."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return "00"
    ip = getattr(ip, "ipv4_mapped", None) or ip
    # One subscriber holds a whole IPv6 /64.
    return digest(ip.packed[:8].hex())[:2]
