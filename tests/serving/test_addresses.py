import pytest

from referee.serving.addresses import Ports, likeliest, origin
from referee.web.pages.joining import join_link


@pytest.mark.parametrize(
    ("adapters", "chosen"),
    [
        ({"lo": "127.0.0.1", "utun3": "192.168.9.2", "en0": "10.0.0.7"}, "10.0.0.7"),
        ({"docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}, "192.168.1.20"),
        ({"VirtualBox Host-Only": "192.168.56.1", "Intel Wi-Fi": "192.168.0.5"}, "192.168.0.5"),
        ({"lo": "127.0.0.1"}, "127.0.0.1"),
    ],
)
def test_the_link_uses_the_home_network_and_not_a_vpn(adapters, chosen):
    assert likeliest(adapters.items()) == chosen


def test_the_link_names_an_address_that_the_server_listens_at(monkeypatch):
    monkeypatch.setattr("referee.serving.addresses.home_address", lambda: "192.168.1.20")
    assert Ports(8665).for_phones("http://localhost:8665/") == "http://192.168.1.20:8665"
    assert Ports(8665, only_at="127.0.0.1").for_phones("http://localhost:8665/") == "http://127.0.0.1:8665"


def test_any_key_survives_being_put_in_a_link():
    assert join_link(origin("::1", 80), "a b&c") == "http://[::1]:80/join?key=a%20b%26c"
