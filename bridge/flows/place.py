"""Where a call stands in a flow. It is never changed, so an earlier one undoes a turn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bridge.office.party import Party
from bridge.values.expected import Reading

_LONGEST_WORDS_CHARACTERS = 20_000
_MEMOS_A_RUN = 1000


@dataclass(frozen=True)
class Place:
    run: int  # counts the flows that this call has begun
    began_at: str  # the step
    party: Party | None = None  # whom a message is for
    path: tuple[str, ...] = ()  # the steps that have been entered
    words: str = ""  # all that the caller has said in this run
    values: Mapping[str, str] = field(default_factory=dict)
    parts: Mapping[str, Reading] = field(default_factory=dict)  # of values that are not whole yet
    settled: frozenset[str] = frozenset()  # values that need no read-back
    unconfirmed: frozenset[str] = frozenset()  # settled, but only by giving up
    needed: tuple[str, ...] = ()  # asked for by a step, and nothing rests on them yet
    asking: str = ""  # the value; empty at a step's `confirm`
    failures: int = 0  # at that question
    read_backs: int = 0  # that have had their yes
    heard_lines: frozenset[str] = frozenset()  # of the last `confirm` that was heard to its end
    caller_id_refused: bool = False
    memos_left: int = 0
    amend: str | None = None  # the step that would change what has just been done
    leaving: bool = False  # the latest turn ended in a goodbye
    is_over: bool = False

    @property
    def step(self) -> str:
        return self.path[-1]

    @property
    def memo_number(self) -> int:
        return self.run * _MEMOS_A_RUN + self.memos_left

    @staticmethod
    def run_of(memo_number: int) -> int:
        return memo_number // _MEMOS_A_RUN

    def after_a_memo(self) -> "Place":
        return replace(self, memos_left=self.memos_left + 1)

    def hearing(self, words: str, leaving: bool = False) -> "Place":
        so_far = f"{self.words} {words}".strip()[:_LONGEST_WORDS_CHARACTERS]
        return replace(self, words=so_far, leaving=leaving)

    def given(self, values: Mapping[str, str]) -> "Place":
        changed = {name: value for name, value in values.items() if self.values.get(name) != value}
        place = self.without(changed)
        return replace(place, values={**place.values, **changed})

    def given_part(self, name: str, part: Reading) -> "Place":
        place = self.without([name])
        return replace(place, parts={**place.parts, name: part})

    def settling(self, names: Iterable[str]) -> "Place":
        return replace(self, settled=self.settled.union(names))

    def giving_up_on(self, name: str) -> "Place":
        guess = self.parts[name].value if name in self.parts else self.values.get(name, "")
        place = self.without([name]).given({name: guess}).settling([name])
        return replace(place, unconfirmed=place.unconfirmed | {name})

    def without(self, names: Iterable[str]) -> "Place":
        gone = set(names)
        return replace(
            self,
            values={name: value for name, value in self.values.items() if name not in gone},
            parts={name: part for name, part in self.parts.items() if name not in gone},
            settled=self.settled - gone,
            unconfirmed=self.unconfirmed - gone,
        )

    def resting_on(self, names: Iterable[str]) -> "Place":
        """A branch or an action has used these, so they can no longer be corrected."""
        fixed = set(names)
        return replace(self, needed=tuple(name for name in self.needed if name not in fixed))

    def turning_to(self, name: str) -> "Place":
        return self if name == self.asking else replace(self, asking=name, failures=0)

    def failing(self) -> "Place":
        return replace(self, failures=self.failures + 1)
