"""The people and teams that the directory's rows and the route's targets add up to."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from bridge.language import Language, plain, rewrite
from bridge.office.directory_file import Entry
from bridge.office.party import Party
from bridge.routes import Target

MOST_MEMBERS_RUNG = 3
T = TypeVar("T")


@dataclass(frozen=True)
class Listing:
    """A party, and what it is looked up by."""

    party: Party
    names: tuple[str, ...]  # its own comes first
    teams: tuple[str, ...]  # as `name_key` gives them
    extensions: tuple[str, ...]  # its own, not its members'
    pronunciation: str
    is_person: bool
    is_device: bool

    def is_in_a_team_named_in(self, said: str) -> bool:
        return any(f" {team} " in f" {said} " for team in self.teams)


@dataclass
class _Draft:
    names: list[str]
    targets: list[Target] = field(default_factory=list)
    emails: list[str] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    members: list["_Draft"] = field(default_factory=list)
    schedule: str | None = ""
    pronunciation: str = ""
    is_routed: bool = False
    is_team: bool = False
    is_device: bool = False

    @property
    def extensions(self) -> tuple[str, ...]:
        return _once(target.extension for target in self.targets)

    def is_also(self, entry: Entry) -> bool:
        """Namesakes are one person with two phones, unless something tells them apart."""
        if self.is_team or set(self.extensions) & set(entry.extensions):
            return True
        if self.emails and entry.emails:
            return bool(set(self.emails) & set(entry.emails))
        if self.is_routed:
            return not self.teams
        return not (self.teams and entry.teams) or bool(set(self.teams) & set(entry.teams))

    def take_in(self, entry: Entry) -> None:
        self.names += entry.other_names
        self.emails += entry.emails
        self.teams += entry.teams
        self.pronunciation = self.pronunciation or entry.pronunciation
        if self.is_routed:
            return
        self.schedule = entry.schedule if self.schedule == "" else self.schedule
        manner = {"warm": True, "ring": entry.ring} if entry.warm else {}
        self.targets += [
            Target.model_validate({"extension": extension, "names": self.names[:1], **manner})
            for extension in entry.extensions
        ]


def unaccented(text: str) -> str:
    """Whisper may or may not write accents."""
    letters = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return "".join(each for each in letters if not unicodedata.combining(each))


def name_key(text: str, language: Language) -> str:
    """The form in which names and a caller's words are compared."""
    return plain(unaccented(rewrite(text, language.transfers.spellings)))


def listings(
    entries: Sequence[Entry], route_targets: Sequence[Target], language: Language
) -> list[Listing]:
    drafts = [
        _Draft(list(target.names), [target], schedule=None, is_routed=True)
        for target in route_targets
    ]
    named: dict[str, list[_Draft]] = defaultdict(list)
    for draft in drafts:
        for name in draft.names:
            named[name_key(name, language)].append(draft)
    teams = {team: name_key(team, language) for entry in entries for team in entry.teams}
    for team, key in teams.items():
        if not named[key]:
            drafts.append(_Draft([team]))
            named[key].append(drafts[-1])
        named[key][0].is_team = True
    for entry in entries:
        namesakes = named[name_key(entry.name, language)]
        same = next((each for each in namesakes if each.is_also(entry)), None)
        if not same:
            same = _Draft([entry.name], is_device=entry.is_device)
            drafts.append(same)
            namesakes.append(same)
        same.take_in(entry)
        for team in entry.teams:
            if (whole := named[teams[team]][0]) is not same:
                whole.members.append(same)
    operator = _operator(drafts, language)
    shared = {id(each) for namesakes in named.values() if namesakes[1:] for each in namesakes}
    return [_listing(each, each is operator, id(each) in shared, language) for each in drafts]


def _operator(drafts: list[_Draft], language: Language) -> _Draft | None:
    wanted = language.transfers.names.operators
    ranked = [
        (wanted.index(name), at)
        for at, draft in enumerate(drafts)
        for name in map(plain, draft.names)
        if name in wanted and _rung(draft)
    ]
    return drafts[min(ranked)[1]] if ranked else None


def _rung(draft: _Draft) -> tuple[Target, ...]:
    if draft.targets:
        return _one_for_each_extension(draft.targets)
    phones = (each.targets[0] for each in draft.members if each.targets and not each.is_device)
    return _one_for_each_extension(phones)[:MOST_MEMBERS_RUNG]


def _one_for_each_extension(targets: Iterable[Target]) -> tuple[Target, ...]:
    first: dict[str, Target] = {}
    for target in targets:
        first.setdefault(target.extension, target)
    return tuple(first.values())


def _listing(draft: _Draft, is_operator: bool, has_namesake: bool, language: Language) -> Listing:
    pack, name = language.transfers.names, draft.names[0]
    said = name
    if has_namesake and draft.teams:
        said = pack.say_in_team.format(name=name, team=draft.teams[0])
    elif has_namesake and draft.targets:
        said = pack.say_at_extension.format(name=name, extension=draft.extensions[0])
    schedule, of_members = draft.schedule, {member.schedule for member in draft.members}
    if schedule == "" and not draft.targets and len(of_members) == 1:
        (schedule,) = of_members
    emails = draft.emails or [email for member in draft.members for email in member.emails]
    names_a_group = not (pack.teams | pack.groups).isdisjoint(name_key(name, language).split())
    is_written_as_one = not (name.isupper() or (draft.is_routed and name.islower()))
    return Listing(
        Party(said, _rung(draft), _once(emails), schedule, is_operator),
        _once(draft.names),
        _once(name_key(team, language) for team in draft.teams),
        draft.extensions,
        draft.pronunciation,
        is_person=is_written_as_one and not (draft.is_team or names_a_group),
        is_device=draft.is_device,
    )


def _once(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
