"""A language's data pack, and the few ways of cutting text up that depend on it."""

import re
from functools import cache, lru_cache
from typing import Literal

import snowballstemmer
from text_to_num import alpha2digit

from bridge import shipped, tomlfile
from bridge.decisions.pack import DecisionWords
from bridge.flows.pack import FlowWords
from bridge.office.pack import CalendarWords, TransferPatterns
from bridge.spoken import as_spoken
from bridge.tomlfile import Pattern, Table, WordSet
from bridge.values.pack import Rewrites, Values

Intent = Literal[
    "person",
    "call_back",
    "automated",
    "goodbye",
    "hold_on",
    "repeat",
    "hello",
    "no",
    "yes",
    "thanks",
    "okay",
    "noted",
    "content",
    "back",
    "stop",
    "slower",
    "faster",
]

UNCLEAR = "[unclear]"  # stands for speech whose words could not be made out

_WORD = re.compile(r"\d+(?:[.,]\d+)*[^\W\d_]*|[^\W\d_]+(?:'[^\W\d_]+)*|[$£€%]")
_SENTENCE_END = re.compile(r"""[.!?]+["')]*\s+(?=[^a-z])""")
_LONGEST_CLAUSE_WORDS = 24
_LONGEST_INTENT_WORDS = 30


class Phrases(Table):
    wait: str
    listening: str
    recording_notice: str
    still_here: str
    take_your_time: str
    still_there: str
    cannot_hear: str
    silent_goodbye: str
    welcome: str
    anything_else: str
    goodbye: str
    automated: str
    unknown: str
    unknown_rest: str
    do_you_mean: str
    lead_in: str
    will_do: str
    offer_person: str
    someone: str
    transferring_to: str
    ask_reason: str
    trying: str
    unavailable: str
    brief_opening: str
    brief_who: str
    brief_withheld: str
    brief_why: str
    brief_no_reason: str
    brief_keys: str
    cannot_transfer: str
    key_hint: str
    no_keys: str
    trouble: str
    too_long: str
    call_again: str
    still_working: str
    no_hurry: str
    murmur: str
    unclear: str
    noisy_line: str
    offer_call_back: str
    press_for_yes: str
    press_for_yes_or_no: str
    read_back: str
    is_that_right: str
    start_again: str
    no_value: str
    will_not_call: str
    will_not_pass_on: str
    offer_caller_id: str
    options: str
    press_for: str
    either: str
    what_to_change: str
    not_done: str
    left_to_the_recording: str
    as_given: str
    has_passed: str
    closed_for_today: str
    closed_that_day: str
    open_that_day: str
    later: str
    noted: str
    added: str
    confirm_again: str
    ask_anew: str
    doing_it: str
    will_be_checked: str
    why_asked: str
    may_skip: str
    your_value: str
    wrong_number: str
    not_given: str
    no_way_on: str
    nobody_in: str
    full_name: str
    action_failed: str
    look_up_failed: str
    offer_message: str
    who_for: str
    not_listed: str
    which_one: str
    not_in: str
    would_you_like: str
    instead: str
    sorry_to_hear: str
    safety: str
    is_it_an_emergency: str
    ringing_on_call: str
    trying_the_next: str
    nobody_on_call: str
    brief_urgent: str
    are_you_human: str
    recording_goodbye: str


class Sounds(Table):
    espeak_voice: str
    confused: tuple[str, ...]
    ignored: str


class Hearing(Table):
    yes: tuple[str, ...]
    no: tuple[str, ...]


class Words(Table):
    dangling: WordSet
    function: WordSet
    idle: WordSet
    pivotal: WordSet
    prepositions: WordSet
    pronouns: WordSet
    days: WordSet
    numbers: WordSet
    asking: WordSet
    abbreviations: WordSet
    conjunctions: WordSet
    synonyms: tuple[WordSet, ...]


class Patterns(Table):
    backchannel: Pattern
    hesitation: Pattern
    hum: Pattern
    unfinished: Pattern
    courtesy: Pattern
    farewell: Pattern
    invented: Pattern
    opener: Pattern
    acknowledgment: Pattern
    acknowledging_opener: Pattern
    correction: Pattern
    after_an_answer: Pattern
    asks_for_time: Pattern
    calls_off: Pattern
    never_mind: Pattern
    follow_up: Pattern
    markup: Pattern
    only_differs: Pattern
    goes_on: Pattern
    patience: Pattern
    impatience: Pattern
    supersedes: Pattern
    withdrawn: Pattern
    question: Pattern
    asks: Pattern


class Questions(Table):
    class Kind(Table):
        asked: Pattern
        given: Pattern

    part: Pattern
    opens_a_question: Pattern
    asks_nothing: Pattern
    clause_end: Pattern
    joins: Pattern
    in_all: Pattern
    price: Pattern
    gives_hours: Pattern
    general_hours: Pattern
    has_its_own_times: Pattern
    needs_a_visit: Pattern
    names_a_place: Pattern
    closed: Pattern
    wants_to_come: Pattern
    when_can_i: Pattern
    can_i: str
    elliptical: Pattern
    narrows: Pattern
    moment: Pattern
    refers_back: Pattern
    needs_a_subject: Pattern
    article: Pattern
    whether: Pattern
    whether_then: Pattern
    when: str
    after_story: Pattern
    subjects: str
    small_talk: tuple[str, ...]
    rewordings: dict[Pattern, str]
    kinds: tuple[Kind, ...]


class Quoting(Table):
    leans: Pattern
    qualifies: Pattern
    announces: Pattern
    subject: Pattern
    pronoun_subject: Pattern
    definite: Pattern
    rival_subject: Pattern
    hangs_on_the_verdict: Pattern
    verdict: Pattern
    about_a_sentence: dict[Pattern, str]
    about_a_question: dict[Pattern, str]


class JudgePrompts(Table):
    read: str
    unanswerable: str
    confirm: str
    same: str
    probed_model: str
    yes: str
    no: str


class WriterPrompts(Table):
    rules: str
    caller: str
    facts: str
    note_given: str
    tone_examples: str
    phrase_list: Pattern
    for_a_screen: Pattern
    identity: Pattern
    chat_wrapping: Pattern
    forbidding: Pattern
    crossed_out: Pattern
    never: str
    note_openers: str
    examples: tuple[tuple[str, str], ...]
    sets_a_scene: Pattern
    on_each_day: Pattern
    pleasantry: Pattern
    introduction: Pattern
    verdict: Pattern


class DocumentWords(Table):
    question_mark: Pattern
    answer_mark: Pattern
    vague_heading: Pattern
    contents_heading: Pattern
    statement: Pattern
    page_number: Pattern
    question_column: Pattern
    answer_column: Pattern
    topic_column: Pattern
    column_names: WordSet
    values: WordSet
    hyphenated: WordSet
    signs: dict[str, str]


class Language(Table):
    code: str
    stemmer: str
    sounds: Sounds
    hearing: Hearing
    phrases: Phrases
    variants: dict[str, tuple[str, ...]]  # other wordings of a phrase, by its name
    words: Words
    patterns: Patterns
    intents: dict[Intent, Pattern]
    vetoes: dict[Intent, Pattern]
    transfers: TransferPatterns
    calendar: CalendarWords
    decisions: DecisionWords
    flows: FlowWords
    questions: Questions
    quoting: Quoting
    judge: JudgePrompts
    writer: WriterPrompts
    values: Values
    documents: DocumentWords
    spoken: dict[Pattern, str]

    @property
    def conjunction(self) -> str:
        """A regular expression."""
        return f"(?:{'|'.join(sorted(self.words.conjunctions))})"

    def intent(self, words: str) -> Intent | None:
        """What the whole of a short turn means, if it is one of the few things any call has."""
        said = plain(words)
        if said.count(" ") >= _LONGEST_INTENT_WORDS:
            return None
        for intent, pattern in self.intents.items():
            if intent in self.vetoes and self.vetoes[intent].search(words):
                continue
            if self.is_all_of(said, pattern.pattern):
                return intent
        return None

    def is_all_of(self, said: str, pattern: str) -> bool:
        """Whether plain words match, less the courtesy words at their ends."""
        polite = self.patterns.courtesy.pattern
        return bool(re.fullmatch(f"(?:{polite} )*(?:{pattern})(?: {polite})*", said))

    def is_a_question(self, words: str) -> bool:
        """By both its opening and its mark: Whisper also puts one after rising digits."""
        return words.endswith("?") and bool(self.patterns.question.match(plain(words)))

    def ends_in_a_question(self, words: str) -> bool:
        """Also after something else, as in "Yes, but how much is it?"."""
        clauses = (plain(each) for each in self.flows.clause_break.split(words))
        return words.endswith("?") and any(map(self.patterns.question.match, clauses))

    def asks_something(self, words: str) -> bool:
        said = plain(words)
        return "?" in words or bool(
            self.patterns.question.match(said) or self.patterns.asks.search(said)
        )

    def either(self, options: list[str]) -> str:
        *some, last = options
        return self.phrases.either.format(some=", ".join(some), last=last) if some else last

    def stem(self, word: str) -> str:
        return _stem(self.stemmer, word)

    def comparable(self, text: str) -> list[str]:
        """Its words with each number in figures, so that "$25" equals "twenty-five dollars"."""
        in_figures = alpha2digit(self.speakable(text), self.code, threshold=0)
        return [word.replace(",", "") for word in split_words(in_figures)]

    def content(self, text: str) -> list[str]:
        """The stems of the words that carry meaning."""
        return [self.stem(word) for word in split_words(text) if word not in self.words.function]

    def named(self, text: str) -> set[str]:
        """What it is about: its content, less words such as "cost" that only ask."""
        return set(self.content(text)).difference(map(self.stem, self.words.asking))

    def sentences(self, text: str) -> list[str]:
        text = " ".join(text.split())
        sentences, start = [], 0
        for end in _SENTENCE_END.finditer(text):
            last_word = text[text.rfind(" ", 0, end.start()) + 1 : end.start()]
            is_initial = len(last_word) == 1 and last_word.isupper()
            if not is_initial and last_word.lower() not in self.words.abbreviations:
                sentences.append(text[start : end.end()].strip())
                start = end.end()
        return [*sentences, text[start:]] if text else []

    def clauses(self, text: str) -> list[str]:
        """The pieces that are rendered one at a time: sentences, and the long ones in parts."""
        return [
            clause
            for sentence in self.sentences(text)
            for clause in _shorten(sentence.split())
            if split_words(clause)
        ]

    def without_markup(self, text: str) -> str:
        return re.sub(
            r" (?=[.,:;!?](?: |$))", "", " ".join(self.patterns.markup.sub(" ", text).split())
        )

    def speakable(self, text: str) -> str:
        return self.without_markup(as_spoken(text, self.spoken, self.values.dates.months))


def rewrite(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites.items():
        text = pattern.sub(replacement, text)
    return text


def split_words(text: str) -> list[str]:
    """Lower case, without punctuation."""
    return _WORD.findall(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def plain(text: str) -> str:
    return " ".join(split_words(text))


@cache
def load_language(code: str) -> Language:
    """A pack is a folder of TOML files, whose tables are taken together."""
    tables: dict[str, object] = {}
    for path in sorted((shipped.LANGUAGES / code).glob("*.toml")):
        tables |= tomlfile.parse(path)
    return tomlfile.validate(tables, Language, shipped.LANGUAGES / code)


@lru_cache(maxsize=50_000)
def _stem(stemmer: str, word: str) -> str:
    return str(snowballstemmer.stemmer(stemmer).stemWord(word))


def _shorten(words: list[str]) -> list[str]:
    """Cut at the comma nearest the middle, or failing that at the middle."""
    if len(words) <= _LONGEST_CLAUSE_WORDS:
        return [" ".join(words)]
    middle = len(words) // 2
    breaks = [at for at in range(middle // 2, middle * 3 // 2) if words[at - 1][-1] in ",;:"]
    cut = min(breaks, key=lambda at: abs(at - middle), default=middle)
    return _shorten(words[:cut]) + _shorten(words[cut:])
