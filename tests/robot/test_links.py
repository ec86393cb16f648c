import errno
import os
from contextlib import closing

import pytest

from fourseer.core.errors import UsageError
from fourseer.hardware.base import Fault
from fourseer.hardware.links import Opened, serial_line
from fourseer.hardware.links.mqtt import MqttLink
from fourseer.hardware.links.serial_line import SerialLine
from tests.hardware.fakes import eventually
from tests.robot.wires import Broker, Cable


def next_of(link, kind):
    return eventually(lambda: [news for news in link.poll() if isinstance(news, kind)], 20)


@pytest.fixture
def cable(tmp_path, monkeypatch):
    monkeypatch.setattr(serial_line, "RETRY_SECONDS", 0)
    cable = Cable(tmp_path / "port")
    yield cable
    cable.unplug()


def test_a_serial_line_gives_whole_lines_and_comes_back(cable):
    with closing(SerialLine(str(cable.path))) as link:
        next_of(link, Opened)
        cable.say("READY\r\nDO")
        assert next_of(link, bytes) == [b"READY\r"]
        cable.say("NE\n")
        assert next_of(link, bytes) == [b"DONE"]
        cable.say("\xff" * 300)
        assert next_of(link, bytes)
        cable.unplug()
        assert {next_of(link, Fault)[0].message for _ in range(2)} == {
            f"The robot's port {cable.path} {serial_line._LOST}"
        }
        link.send("DROP 1")
        cable.plug()
        next_of(link, Opened)
        link.send("PING")
        assert eventually(lambda: cable.lines) == ["PING"]


def test_a_port_that_does_not_open_names_the_cause(cable, tmp_path, monkeypatch):
    def problem(path):
        return next_of(SerialLine(str(path)), Fault)[0].message

    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    (tmp_path / "notes").touch()
    assert "is not there" in problem(tmp_path / "absent")
    assert "does not open as a serial port" in problem(tmp_path / "notes")
    with closing(SerialLine(str(cable.path))) as other:
        next_of(other, Opened)
        assert "is busy" in problem(cable.path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)  # nothing is closed to root
        assert "dialout" in problem(cable.path)


@pytest.mark.parametrize(
    "rest", ["", "/", "/a/#", "/a/+/b", ":0/a", ":70000/a", ":x/a", "..x/a", "/$SYS"]
)
def test_a_bad_address_is_refused_without_its_password(rest):
    with pytest.raises(UsageError, match="mqtt://HOST/TOPIC") as refusal:
        MqttLink(f"mqtt://me:s3cret@127.0.0.1{rest}")
    assert "s3cret" not in str(refusal.value)


def test_a_broker_is_waited_for_and_nothing_old_passes_through_it(tmp_path):
    broker = Broker(tmp_path)
    with closing(MqttLink(broker.address())) as link:
        (fault, *_) = next_of(link, Fault)
        assert "cannot be reached" in fault.message and "s3cret" not in fault.message
        link.send("DROP 1")
        with broker.up(), broker.follower() as robot:
            next_of(link, Opened)
            link.send("PING")
            assert eventually(lambda: robot.lines) == ["PING"]
            robot.say("RETRY", retain=True)
            with closing(MqttLink(broker.address())) as later, broker.follower() as newcomer:
                heard = []
                eventually(lambda: robot.say("READY") or heard.extend(later.poll()) or heard[1:])
                assert set(heard[1:]) == {b"READY"} and newcomer.lines == []
            with closing(MqttLink(broker.address("wrong"))) as stranger:
                assert "the password" in next_of(stranger, Fault)[0].message
        assert "cannot be reached" in next_of(link, Fault)[0].message
