"""Which of the laptop's addresses a phone in the house can reach."""

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8665  # "TONK" on a phone's keypad. macOS keeps 5000 and 7000 for itself.
_HOME_RANGES = [ip_network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_NOT_THE_HOUSE = (
    "tun", "tap", "wg", "ppp", "ipsec", "vpn", "tailscale", "zerotier", "wireguard", "nordlynx",
    "docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual", "hyper-v",
)  # fmt: skip


def home_address() -> str:
    adapters = ifaddr.get_adapters()
    return likeliest(
        (each.nice_name, ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str)
    )


def likeliest(addresses: Iterable[tuple[str, str]]) -> str:
    """Of (adapter, IPv4 address) pairs: a real adapter before a VPN's, then the commonest home range."""

    def unlikeliness(candidate: tuple[str, IPv4Address]) -> tuple[bool, int]:
        adapter, address = candidate
        ranges = (place for place, block in enumerate(_HOME_RANGES) if address in block)
        return any(mark in adapter.lower() for mark in _NOT_THE_HOUSE), next(ranges, len(_HOME_RANGES))

    parsed = [(adapter, IPv4Address(address)) for adapter, address in addresses]
    usable = [each for each in parsed if not (each[1].is_loopback or each[1].is_link_local)]
    return str(min(usable, key=unlikeliness)[1]) if usable else "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def for_phones(visited: str, port: int | None = None) -> str:
    """On the laptop itself the address visited may be localhost, which would be no use to a phone."""
    here = urlsplit(visited)
    host = here.hostname or "localhost"
    return origin(home_address() if is_loopback(host) else host, port or here.port or 80)


@dataclass
class Ports:
    http: int
    https: int | None = None
    only_at: str | None = None
    """The one address that the server listens at, if it is not on every network."""

    def for_phones(self, visited: str) -> str:
        """Always plain http, so that joining brings no warning."""
        if self.only_at and is_loopback(urlsplit(visited).hostname or "localhost"):
            return origin(self.only_at, self.http)
        return for_phones(visited, self.http if visited.startswith("https:") else None)

    def secure(self, visited: str) -> str | None:
        return origin(urlsplit(visited).hostname or "localhost", self.https, "https") if self.https else None


def public_origin(url: str) -> str:
    """Raises a `ValueError` unless it is a scheme and a host, with at most a port besides."""
    parts = urlsplit(url.strip().lower())
    is_bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
    if parts.scheme not in ("http", "https") or not parts.hostname or not is_bare:
        raise ValueError("give a whole address with no path, such as https://tonk.example.org")
    is_usual = parts.port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_usual else parts.netloc}"
