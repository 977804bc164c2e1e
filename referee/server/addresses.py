"""Works out the addresses at which phones can reach the server."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8665  # "TONK" on a phone's keypad. macOS reserves 5000 and 7000.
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
    """Returns this machine's IPv4 address that is most likely to be on the home network."""
    return next((address for _, address in ranked_addresses()), "127.0.0.1")


def ranked_addresses() -> list[tuple[str, str]]:
    """Returns the (adapter, IPv4 address) pairs that a phone might reach, best first."""
    found = [
        (adapter.nice_name, IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda pair: _rank(*pair))
    return [
        (name, str(ip)) for name, ip in found if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)
    ]


def _rank(adapter: str, address: IPv4Address) -> tuple[int, ...]:
    """Returns a sort key. Lower is better."""
    is_wireless = bool(_WIRELESS.search(adapter))
    home_range = next((i for i, block in enumerate(_HOME_RANGES) if address in block), len(_HOME_RANGES))
    return (
        bool(_VIRTUAL.search(adapter)),
        address.packed[-1] == 1,  # Usually the router, so a laptop has it only on a network that it created.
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


def origin_for_phones(visited_url: str, port: int | None = None) -> str:
    """Returns the origin of the visited URL, with localhost replaced by an address that a phone can reach."""
    parts = urlsplit(visited_url)
    host = parts.hostname or "localhost"
    return origin(home_address() if is_loopback(host) else host, port or parts.port or 80)


@dataclass
class Ports:
    http: int
    https: int | None = None
    bound_host: str | None = None
    """The address that the server is bound to, or None if it listens on every interface."""

    def join_origin(self, visited_url: str) -> str:
        """Returns the origin for join links. It is plain http, so joining shows no certificate warning."""
        if self.bound_host and is_loopback(urlsplit(visited_url).hostname or "localhost"):
            return origin(self.bound_host, self.http)
        return origin_for_phones(visited_url, self.http if visited_url.startswith("https:") else None)

    def https_origin(self, visited_url: str) -> str | None:
        host = urlsplit(visited_url).hostname or "localhost"
        return origin(host, self.https, "https") if self.https else None


def public_origin(url: str) -> str:
    """Returns the URL as a normalized origin. Raises `ValueError` if it has more than an origin's parts."""
    parts = urlsplit(url.strip().lower())
    is_origin = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
    if parts.scheme not in ("http", "https") or not parts.hostname or not is_origin:
        raise ValueError("give a full address with no path, like https://tonk.example.org")
    is_default_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_default_port else parts.netloc}"
