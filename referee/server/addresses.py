"""Which of the laptop's addresses a phone in the house can reach."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8665  # "TONK" on a phone's keypad. macOS keeps 5000 and 7000 for itself.
_HOME_RANGES = [ip_network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Linux and macOS give an adapter a short device name. Windows gives its driver's description.
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|feth|gpd|cscotun|proton|br-|bridge|veth|virbr|vme?net|vnic|lx[cd]|cni)"
    r"|vpn|tunnel|wintun|tailscale|zerotier|wireguard|nordlynx|hamachi|warp|anyconnect|fortinet|juniper"
    r"|virtual|vethernet|hyper-v|vmware|vbox|parallels|docker|podman|loopback|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
_PHYSICAL = re.compile(r"^(en|eth)|ethernet|gbe|gigabit|family controller", re.IGNORECASE)


def home_address() -> str:
    return likeliest(_adapter_addresses())


def other_addresses() -> list[tuple[str, str]]:
    """The (adapter, address) pairs to try if a phone cannot reach `home_address`, best first."""
    return _ranked(_adapter_addresses())[1:]


def likeliest(addresses: Iterable[tuple[str, str]]) -> str:
    """Of (adapter, IPv4 address) pairs, the address most likely to be on the home network."""
    return next((address for _, address in _ranked(addresses)), "127.0.0.1")


def _adapter_addresses() -> list[tuple[str, str]]:
    adapters = ifaddr.get_adapters()
    return [(each.nice_name, ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str)]


def _ranked(addresses: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    parsed = [(adapter, IPv4Address(address)) for adapter, address in addresses]
    usable = [
        (name, ip) for name, ip in parsed if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)
    ]
    return [(name, str(ip)) for name, ip in sorted(usable, key=lambda each: _rank(*each))]


def _rank(adapter: str, address: IPv4Address) -> tuple[int, ...]:
    """Lower is better."""
    is_wireless = bool(_WIRELESS.search(adapter))
    home_range = next((at for at, block in enumerate(_HOME_RANGES) if address in block), len(_HOME_RANGES))
    return (
        bool(_VIRTUAL.search(adapter)),
        address.packed[-1]
        == 1,  # At home that is the router. A laptop has it on a network of its own making.
        not (is_wireless or _PHYSICAL.search(adapter)),
        home_range == len(_HOME_RANGES),
        not is_wireless,
        home_range,
    )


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
