"""The configuration's `[messages]`, `[mail]` and `[webhook]` tables."""

import re
from ipaddress import ip_address
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, model_validator

from bridge.tomlfile import RelativePath, Table, matching

# Narrower than the standard, so that sendmail cannot take one for an option, a file or a pipe.
MAILBOX = re.compile(r"\w[\w.+'=&#-]{0,63}@[\w.-]{0,252}\w", re.ASCII)


def _printable(secret: Any) -> Any:
    """The mistake must not repeat the secret, as it goes to the log."""
    if not (isinstance(secret, str) and secret and secret.isprintable()):
        raise ValueError("expected printable characters in quotes")
    return secret


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _web_address(url: str) -> str:
    """A URL often holds a token, so the mistake does not repeat it either."""
    try:
        parts = urlsplit(_printable(url))
        host = parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 else None
    except ValueError:
        host = None
    if not host or " " in url:
        raise ValueError('expected a URL such as "https://example.com/hook"')
    if parts.password and parts.scheme == "http" and not _is_loopback(host):
        raise ValueError("expected https, as the password would cross the network in clear")
    return url


Address = Annotated[str, matching(MAILBOX.pattern, 'one address such as "desk@example.com"')]
Password = Annotated[SecretStr, BeforeValidator(_printable)]
WebAddress = Annotated[SecretStr, BeforeValidator(_web_address)]


class Messages(Table):
    keep_days: Annotated[int, Field(ge=1, le=36500, strict=True)] = 90
    hold_seconds: Annotated[float, Field(ge=0, le=600, strict=True)] = 10


class Mail(Table):
    sender: Address
    to: Address
    sendmail: RelativePath | None = None
    host: Annotated[str, matching(r"[\w.:-]{1,253}", "a host's name or address")] = "localhost"
    port: Annotated[int, Field(ge=1, le=65535, strict=True)] | None = None
    security: Literal["starttls", "tls", "none"] | None = None
    username: Annotated[str, BeforeValidator(_printable)] | None = None
    password: Password | None = None

    @property
    def chosen_security(self) -> str:
        usual = "tls" if self.port == 465 else "none" if _is_loopback(self.host) else "starttls"
        return self.security or usual

    @property
    def chosen_port(self) -> int:
        return self.port or {"starttls": 587, "tls": 465, "none": 25}[self.chosen_security]

    @model_validator(mode="after")
    def _names_one_safe_way(self) -> Self:
        if self.sendmail and (unused := self.model_fields_set - {"sender", "to", "sendmail"}):
            raise ValueError(f"expected no {min(unused)} beside sendmail, which has its own")
        if not (self.sendmail or "host" in self.model_fields_set):
            raise ValueError('expected host = "SMTP SERVER" or sendmail = "/usr/sbin/sendmail"')
        if bool(self.username) != bool(self.password):
            raise ValueError("expected both a username and a password, or neither")
        if self.password and self.security == "none" and not _is_loopback(self.host):
            raise ValueError(
                "security: expected 'starttls' or 'tls', as the password would cross the network "
                "in clear"
            )
        return self


class Webhook(Table):
    url: WebAddress
    secret: Password | None = None
