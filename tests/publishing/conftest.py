import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller


class Inbox(list):
    refusing = False

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "554 Not today"
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def inbox():
    """The mail that a real SMTP server on loopback receives at `inbox.url`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    received = Inbox()
    received.url = f"mailto://127.0.0.1:{port}?from=job@example.org&to=reader@example.org&mode=insecure"
    server = Controller(received, hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    yield received
    server.stop()
