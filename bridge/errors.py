"""Every exception that Turnbridge raises on purpose."""


class TurnbridgeError(Exception):
    """Its message is written for an admin: the cause and, where there is one, the fix."""


class ConfigError(TurnbridgeError):
    """A file that an admin wrote has a mistake."""


class DocumentError(TurnbridgeError):
    """One document cannot be read. The others still can."""

    def __init__(self, cause: str, where: str = "") -> None:
        super().__init__(cause)
        self.where = where  # what follows the file's name, such as ":12"


class ModelError(TurnbridgeError):
    """A model cannot be fetched, or is missing or damaged."""


class EngineError(TurnbridgeError):
    """A model's worker failed, died or missed its deadline."""


class ProtocolError(TurnbridgeError):
    """The other end of a socket broke its protocol or stalled."""


class WrongCodecError(ProtocolError):
    """Audio arrives in another format than the listener is set to. We can still be heard."""


class ActionError(TurnbridgeError):
    """An action failed, ran out of time, or gave a result that its flow does not allow."""


class StorageError(TurnbridgeError):
    """Something that must be kept could not be written or read."""
