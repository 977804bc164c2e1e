"""Taking a port, and saying why when that cannot be done."""

import errno
import socket
import sys

from referee.errors import CannotDo


def listen(host: str, port: int, option: str) -> socket.socket:
    """`option` is the flag that chooses the port."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if sys.platform == "win32":  # There, SO_REUSEADDR would let a second copy share the port in silence.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()
    except (OSError, OverflowError, UnicodeError, TypeError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotDo(
                f"Port {port} is in use. Stop the program that has it, or choose another {option}."
            ) from error
        raise CannotDo(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and {option}."
        ) from error
    return listener
