"""The site's socket. The supervisor holds it, so visitors queue while the web server restarts."""

import errno
import socket

from parley.environment import SettingError


def listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            reason = (
                f"Port {port} is already in use: stop what holds it, or choose another with --port."
            )
        elif code == errno.EACCES:
            reason = f"This user may not listen on port {port}: choose one above 1023 with --port."
        else:
            reason = f"--host must be an address of this machine, not {host!r}."
        raise SettingError(reason) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{_bracketed(host)}:{port}"


def host_names(listener: socket.socket, host: str) -> list[str]:
    """The names under which a browser can reach this socket without any DNS of the operator's."""
    bound = listener.getsockname()[0]
    names = [host.strip("[]"), bound]
    if bound in ("0.0.0.0", "::"):
        import psutil

        names.append(socket.gethostname())
        for addresses in psutil.net_if_addrs().values():
            names += [each.address for each in addresses if each.family == listener.family]
    return sorted({_bracketed(name.partition("%")[0].lower()) for name in names})


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
