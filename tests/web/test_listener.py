"""What a phone is told, on each system."""

from types import SimpleNamespace

import ifaddr
import pytest

from fourseer.app.server import listener


@pytest.mark.parametrize(
    ("virtual", "real"),
    [
        ("docker0", "wlan0"),
        ("utun3", "en0"),
        ("Hyper-V Virtual Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201 160MHz"),
        ("VirtualBox Host-Only Ethernet Adapter", "Realtek PCIe GbE Family Controller"),
        ("TAP-Windows Adapter V9", "Qualcomm Atheros QCA9377 Wireless Network Adapter"),
    ],
)
def test_a_real_network_card_comes_first(monkeypatch, virtual, real):
    addresses = {virtual: "172.20.0.1", "lo": "127.0.0.1", real: "192.168.1.5"}
    adapters = [
        ifaddr.Adapter(f"{{{number}}}", name, [ifaddr.IP(address, 24, name)])
        for number, (name, address) in enumerate(addresses.items())
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert listener.lan_addresses() == ["192.168.1.5", "172.20.0.1"]


def test_only_windows_is_told_of_its_firewall(monkeypatch):
    monkeypatch.setattr(listener, "sys", SimpleNamespace(platform="win32"))
    assert "private networks" in listener.firewall_advice()
    listener.sys.platform = "linux"
    assert listener.firewall_advice() is None
