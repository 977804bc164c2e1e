"""Taking a port, and saying why when that cannot be done."""

import errno
import socket

from referee.errors import CannotDo


def listen(host: str, port: int, option: str) -> socket.socket:
    """`option` is the flag that chooses the port."""
    try:
        # On Windows this omits SO_REUSEADDR, which there would let a second copy share the port.
        listener = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
    except (OSError, OverflowError, UnicodeError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotDo(
                f"Port {port} is in use. Stop the program that has it, or choose another {option}."
            ) from error
        raise CannotDo(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and {option}."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Accepted sockets inherit it.
    return listener
