"""The configuration file. Every key has a default, so none is needed."""

from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, StringConstraints, field_validator, model_validator

from bridge import shipped, tomlfile
from bridge.engines.models.choice import ModelChoice
from bridge.tomlfile import RelativePath, Table

Codec = Literal["slin", "ulaw"]
Detector = Literal["silero", "webrtc"]
Port = Annotated[int, Field(ge=0, le=65535, strict=True)]  # 0 takes any free port
AgentName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Listen(Table):
    host: str = "127.0.0.1"
    audiosocket_port: Port = 9092
    agi_port: Port = 4573
    codec: Codec = "slin"

    @field_validator("host")
    @classmethod
    def _only_loopback(cls, host: str) -> str:
        address = IPv4Address("127.0.0.1" if host == "localhost" else host)
        if not address.is_loopback:
            raise ValueError(
                f"expected a loopback address such as 127.0.0.1, got {host!r}: AudioSocket and "
                "FastAGI have no authentication, so reach another host through a tunnel"
            )
        return str(address)


class Config(Table):
    default_agent: AgentName = "desk"
    max_calls: Annotated[int, Field(ge=1, le=100, strict=True)] = 8
    vad: Detector = "silero"
    data_folder: RelativePath = Field(default_factory=lambda: user_data_path("turnbridge"))
    listen: Listen = Listen()
    models: ModelChoice = Field(default_factory=ModelChoice)
    agents: dict[AgentName, RelativePath] = Field(default_factory=dict)

    @property
    def agent_folders(self) -> dict[str, Path]:
        """The admin's agents, and the shipped desk while it is the default."""
        desk = {"desk": shipped.AGENTS / "desk"} if self.default_agent == "desk" else {}
        return desk | self.agents

    @model_validator(mode="after")
    def _default_agent_exists(self) -> Self:
        if self.default_agent not in self.agent_folders:
            names = ", ".join(sorted({"desk", *self.agents}))
            raise ValueError(f"default_agent: expected one of {names}, got {self.default_agent!r}")
        return self


def load_config(path: Path | None) -> Config:
    return tomlfile.load(path, Config) if path else Config()
