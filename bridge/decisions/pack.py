"""The `[decisions]` table of a language pack. The English file explains each key."""

from bridge.tomlfile import Table


class DecisionWords(Table):
    pass
