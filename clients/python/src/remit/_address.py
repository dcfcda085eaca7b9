"""Reads a server's address as people write it."""

import ipaddress

import httpx


def server_url(server: str, ca_file: str | None) -> httpx.URL:
    """A bare host:port uses TLS, unless the host is loopback and there is no CA file."""
    server = server.strip().rstrip("/") + "/"
    try:
        if "://" not in server:
            plain = is_loopback(httpx.URL(f"//{server}").host) and not ca_file
            server = f"{'http' if plain else 'https'}://{server}"
        url = httpx.URL(server)
    except httpx.InvalidURL as error:
        raise ValueError(f"the server's address is not valid: {error}") from error
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise ValueError("a server's address is host:port, http://host:port or https://host:port")
    return url


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
