"""The configuration file. Every key has a default, so none is needed."""

from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from bridge import shipped, tomlfile
from bridge.engines.models.choice import ModelChoice
from bridge.records.calls.settings import RecordSettings
from bridge.records.settings import Mail, Messages, Webhook
from bridge.routes import Route
from bridge.tomlfile import RelativePath, Secret, Table, matching, one_or_more

Codec = Literal["slin", "ulaw"]
Detector = Literal["silero", "webrtc"]
Port = Annotated[int, Field(ge=0, le=65535, strict=True)]  # 0 takes any free port
AgentName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Word = Annotated[str, matching(r"[\w.@-]{1,64}", "letters, digits and any of . @ _ -")]


def _peers(text: Any) -> IPv4Network:
    try:
        network = IPv4Network(str(text).strip(), strict=False)
    except ValueError:
        raise ValueError(f'expected "10.8.0.2" or "10.8.0.0/24", got {text!r}') from None
    if not network.prefixlen:
        raise ValueError(f"expected the PBX's own address: {text!r} lets anyone in")
    return network


class Listen(Table):
    host: str = "127.0.0.1"
    allow: Annotated[tuple[Annotated[IPv4Network, BeforeValidator(_peers)], ...], one_or_more] = ()
    audiosocket_port: Port = 9092
    agi_port: Port = 4573
    esl_port: Port = 8084
    codec: Codec = "slin"

    @field_validator("host")
    @classmethod
    def _is_an_address(cls, host: str) -> str:
        try:
            return str(IPv4Address("127.0.0.1" if host == "localhost" else host))
        except ValueError:
            raise ValueError(f"expected an IPv4 address of this machine, got {host!r}") from None

    @model_validator(mode="after")
    def _knows_its_peers(self) -> Self:
        if not (self.allow or IPv4Address(self.host).is_loopback):
            raise ValueError(
                f'expected allow = ["ADDRESS OF THE PBX"] beside host = "{self.host}": the PBX '
                "protocols have no authentication, so only listed peers may connect"
            )
        return self

    def admits(self, peer: str) -> bool:
        address = IPv4Address(peer)
        return address.is_loopback or any(address in network for network in self.allow)


class WebSocket(Table):
    port: Port = 9093
    connection: Word = "turnbridge"  # the section of Asterisk's websocket_client.conf
    username: Word = "asterisk"
    password: Secret | None = None
    certificate: RelativePath | None = None
    key: RelativePath | None = None  # unless it is in the certificate's file

    @model_validator(mode="after")
    def _nothing_is_half_set(self) -> Self:
        if self.key and not self.certificate:
            raise ValueError("expected a certificate beside the key")
        if "username" in self.model_fields_set and not self.password:
            raise ValueError("expected a password beside the username")
        return self


class Ami(Table):
    host: str = "127.0.0.1"
    port: Port = 5038
    username: Word = "turnbridge"
    secret: Secret


class Config(Table):
    default_agent: AgentName = "desk"
    max_calls: Annotated[int, Field(ge=1, le=100, strict=True)] = 8
    vad: Detector = "silero"
    data_folder: RelativePath = Field(default_factory=lambda: user_data_path("turnbridge"))
    listen: Listen = Listen()
    websocket: WebSocket | None = None
    ami: Ami | None = None
    messages: Messages = Messages()
    records: RecordSettings = RecordSettings()
    mail: Mail | None = None
    webhook: Webhook | None = None
    models: ModelChoice = Field(default_factory=ModelChoice)
    agents: dict[AgentName, RelativePath] = Field(default_factory=dict)
    routes: dict[AgentName, Route] = Field(default_factory=dict)

    @property
    def delivers(self) -> bool:
        """Whether what a caller leaves is sent to anyone, and not only stored."""
        return bool(self.mail or self.webhook)

    @property
    def agent_folders(self) -> dict[str, Path]:
        """The admin's agents, and the shipped desk while it is the default."""
        desk = {"desk": shipped.AGENTS / "desk"} if self.default_agent == "desk" else {}
        return desk | self.agents

    def route(self, agent_name: str) -> Route:
        return self.routes.get(agent_name) or Route()

    def agent_at(self, extension: str) -> str:
        """Who answers when the dialplan names no agent."""
        owners = (name for name, route in self.routes.items() if route.extension == extension)
        return next(owners, self.default_agent)

    @model_validator(mode="after")
    def _default_agent_exists(self) -> Self:
        if self.default_agent not in self.agent_folders:
            names = ", ".join(sorted({"desk", *self.agents}))
            raise ValueError(f"default_agent: expected one of {names}, got {self.default_agent!r}")
        return self

    @model_validator(mode="after")
    def _each_route_is_one_agents(self) -> Self:
        for name, route in self.routes.items():
            if name not in self.agent_folders:
                raise ValueError(f"routes.{name}: expected one of {', '.join(self.agent_folders)}")
            if route.extension and (owner := self.agent_at(route.extension)) != name:
                raise ValueError(f"routes.{name}.extension: {route.extension} is already {owner}'s")
        return self


def load_config(path: Path | None) -> Config:
    return tomlfile.load(path, Config) if path else Config()
