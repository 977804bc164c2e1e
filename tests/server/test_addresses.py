import re

import ifaddr
import pytest
from click.testing import CliRunner

from referee.server import home_server, http_server
from referee.server.addresses import Ports, home_address, origin
from referee.web.pages.join import join_link


@pytest.mark.parametrize(
    ("adapters", "chosen"),
    [
        ({"lo": "127.0.0.1", "utun3": "192.168.9.2", "en0": "10.0.0.7"}, "10.0.0.7"),
        ({"docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}, "192.168.1.20"),
        ({"VirtualBox Host-Only": "192.168.56.1", "Intel Wi-Fi": "192.168.0.5"}, "192.168.0.5"),
        ({"lo": "127.0.0.1"}, "127.0.0.1"),
    ],
)
def test_the_link_uses_the_home_network_and_not_a_vpn(monkeypatch, adapters, chosen):
    install_adapters(monkeypatch, adapters.items())
    assert home_address() == chosen


def install_adapters(monkeypatch, adapters):
    found = [
        ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 1), 64, name), ifaddr.IP(address, 24, name)])
        for name, address in adapters
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.mark.parametrize(
    ("home", "other"),
    [
        (("Intel(R) Wi-Fi 6 AX201 160MHz", "10.0.0.7"), ("SonicWall NetExtender Adapter", "192.168.200.5")),
        (("Realtek PCIe GbE Family Controller", "10.0.0.7"), ("Work", "192.168.40.9")),
        (("Qualcomm QCA9377 802.11ac", "10.0.0.7"), ("Npcap Loopback Adapter", "192.168.7.2")),
        (("Intel(R) Ethernet I219-V", "10.0.0.7"), ("PANGP Virtual Ethernet Adapter", "192.168.3.4")),
        (
            ("Intel(R) Ethernet I219-V", "10.0.0.7"),
            ("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1"),
        ),
        (
            ("Hyper-V Virtual Ethernet Adapter #2", "10.0.0.7"),
            ("VMware Virtual Ethernet Adapter", "192.168.80.1"),
        ),
        (("en0", "10.0.1.7"), ("feth1234", "192.168.192.14")),
        (("en0", "10.0.1.7"), ("vnic0", "10.211.55.2")),
        (("en0", "192.168.1.7"), ("en7", "172.20.10.2")),
        (("wlp3s0", "10.0.0.7"), ("ztks5abcde", "192.168.191.3")),
        (("wlp3s0", "10.0.0.7"), ("enp0s31f6", "192.168.50.2")),
        (("wlan0", "100.70.1.7"), ("office", "10.8.0.2")),
        (("br0", "10.0.0.7"), ("mpqemubr0", "10.93.4.1")),
    ],
    ids=lambda adapter: adapter[0],
)
def test_the_home_network_wins_on_windows_macos_and_linux(monkeypatch, home, other):
    for adapters in ([home, other], [other, home]):
        install_adapters(monkeypatch, adapters)
        assert home_address() == home[1]


@pytest.mark.parametrize(("host", "alternatives"), [("0.0.0.0", ["10.8.0.2"]), ("127.0.0.1", [])])
def test_the_other_addresses_that_it_listens_at_are_printed(monkeypatch, tmp_path, host, alternatives):
    install_adapters(monkeypatch, [("lo", "127.0.0.1"), ("tun0", "10.8.0.2"), ("wlan0", "192.168.1.20")])
    listen = http_server.listen
    monkeypatch.setattr(http_server, "listen", lambda _, port, option: listen("127.0.0.1", port, option))
    monkeypatch.setattr(home_server, "stop_cleanly_on_signals", lambda: None)
    monkeypatch.setattr(http_server, "wait_until_interrupted", lambda _: None)
    arguments = ["--host", host, "--port", "0", "--data", str(tmp_path)]
    result = CliRunner().invoke(home_server.serve, arguments, env={"TONK_REFEREE_KEY": "a-key-for-the-tests"})
    assert result.exit_code == 0
    links = re.findall(r"http://([\d.]+):\d+/join\?key=a-key-for-the-tests  \(tun0\)", result.output)
    assert links == alternatives
    assert result.output.count("/join") == 1 + len(alternatives)


def test_the_link_names_an_address_that_the_server_listens_at(monkeypatch):
    monkeypatch.setattr("referee.server.addresses.home_address", lambda: "192.168.1.20")
    assert Ports(8665).join_origin("http://localhost:8665/") == "http://192.168.1.20:8665"
    assert (
        Ports(8665, bound_host="127.0.0.1").join_origin("http://localhost:8665/") == "http://127.0.0.1:8665"
    )


def test_any_key_survives_being_put_in_a_link():
    assert join_link(origin("::1", 80), "a b&c") == "http://[::1]:80/join?key=a%20b%26c"
