"""Which sentences of a passage to say, in what order, and with what they lean on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bridge.knowledge.finding import Match, Passage
from bridge.knowledge.hit import Hit
from bridge.knowledge.question import Question, days_in
from bridge.knowledge.subject import about, subject_of
from bridge.language import Language, split_words

_SURE_SHARE = 0.85  # of the chance that the answer is among the sentences said
_MOST_LEANED_ON = 2
_BARE_WORDS = 2  # "Yes." and "Not always." need what follows
_LONGEST_QUOTE_WORDS = 65  # past which no sentence is added only in case


def choose(sentences: Sequence[str], log_odds: Sequence[float]) -> tuple[list[int], float]:
    """The likeliest sentence, others while there is doubt, and their share of the chance."""
    chances = np.exp(np.array(log_odds) - max(log_odds))
    chances /= chances.sum()
    first, *others = (int(at) for at in np.argsort(-chances))
    chosen = [first]
    for at in others:
        words = sum(len(sentences[each].split()) for each in (*chosen, at))
        if chances[chosen].sum() < _SURE_SHARE and words <= _LONGEST_QUOTE_WORDS:
            chosen.append(at)
    return chosen, float(chances[chosen].sum())


def with_what_was_named(
    chosen: list[int], passage: Passage, question: Question, language: Language
) -> list[int]:
    """Sentences with the day that was asked about go first. One with all of the question in
    it needs no company."""
    sentences = passage.sentences
    if dated := _with_its_days(sentences, question, language):
        return list(dict.fromkeys(dated + chosen))
    named, (first, *others) = language.named(question.said), chosen
    has_it_all = [named <= set(language.content(text)) for text in sentences]
    is_enough = has_it_all[first] and question.finds_its_kind_in(sentences[first])
    return [first, *(at for at in others if has_it_all[at] or not is_enough)]


def quote(hit: Hit, chosen: Sequence[int], question: Question, language: Language) -> Match:
    """Its probability is still to be worked out."""
    passage, opening = hit.passage, len(hit.before)
    written = [*hit.before, *passage.sentences, *hit.after]
    said = _with_subjects(written, passage.heading, question, language)
    if passage.heading.endswith("?") and not hit.before:
        said[opening] = _less_its_verdict(hit, question, language)
    stretches = (_stretch_around(opening + at, said, language) for at in chosen)
    order = list(dict.fromkeys(at for stretch in stretches for at in stretch if said[at]))
    key = next(filter(None, said[opening + chosen[0] :]))
    return Match(
        passage,
        0.0,
        sources=tuple(written[at] for at in order),
        quote=tuple(said[at] for at in order),
        key=key,
        about=about(key, passage, question, language),
        subject=subject_of(key, language) or subject_of(said[order[0]], language),
    )


def whole(passage: Passage, probability: float, language: Language) -> Match:
    sentences, subject = passage.sentences, subject_of(passage.sentences[0], language)
    meant = about("", passage, None, language)
    return Match(passage, probability, sentences, sentences, sentences[0], meant, subject)


def for_the_day(hours: Passage, question: Question, language: Language) -> Match:
    """All of them, unless all there is to say of the day that was asked about is "closed"."""
    match = whole(hours, 1.0, language)
    said = _with_subjects(hours.sentences, hours.heading, question, language)
    dated = _with_its_days(said, question, language)
    if len(dated) != 1 or not language.questions.closed.search(key := said[dated[0]]):
        return match
    around = _stretch_around(dated[0], said, language)
    sources, lines = (tuple(each[around.start : around.stop]) for each in (hours.sentences, said))
    return replace(match, sources=sources, quote=lines, key=key)


def as_said(passage: Passage, language: Language) -> Iterator[str]:
    """Each form in which its sentences are likely to be quoted."""
    yield from passage.sentences
    everything = Question(str(passage), language)
    yield from _with_subjects(passage.sentences, passage.heading, everything, language)


def _with_its_days(sentences: Sequence[str], question: Question, language: Language) -> list[int]:
    days = days_in(" ".join(language.questions.moment.findall(question.said)), language)
    return [at for at, text in enumerate(sentences) if days & days_in(text, language)]


def _stretch_around(at: int, sentences: Sequence[str], language: Language) -> range:
    """With what it leans on, what it announces and what limits it."""
    patterns, first, end = language.quoting, at, at + 1
    while first and patterns.leans.match(sentences[first]) and at - first < _MOST_LEANED_ON:
        first -= 1
    while end < len(sentences):
        has_room = len(" ".join(sentences[at : end + 1]).split()) <= _LONGEST_QUOTE_WORDS
        is_announced = patterns.announces.search(sentences[at]) and (end == at + 1 or has_room)
        is_bare = len(sentences[end - 1].split()) <= _BARE_WORDS
        if not (is_announced or is_bare or patterns.qualifies.match(sentences[end])):
            break
        end += 1
    return range(first, end)


def _with_subjects(
    sentences: Sequence[str], heading: str, question: Question, language: Language
) -> list[str]:
    """ "It is open daily" becomes "The spa is open daily", where nothing else can be meant."""
    said, patterns, content = list(sentences), language.quoting, language.content
    asked = set(content(f"{question.said} {question.reworded}"))
    for at in range(1, len(said)):
        leaning = patterns.pronoun_subject.match(said[at])
        before = patterns.subject.match(said[at - 1])
        if not (leaning and before) or bool(leaning["many"]) != bool(before["many"]):
            continue
        subject = before["subject"]
        has_a_rival = patterns.rival_subject.search(said[at - 1], before.end("subject"))
        heading_and_caller_agree = not (
            asked.intersection(content(heading)).isdisjoint(content(subject))
            or asked.isdisjoint(content(leaning["predicate"]))
        )
        if patterns.definite.match(subject) and (not has_a_rival or heading_and_caller_agree):
            said[at] = subject + said[at][leaning.end("pronoun") :]
    return said


def _less_its_verdict(hit: Hit, question: Question, language: Language) -> str:
    """A "No" under "Do I need to book?" is a yes to "Can I just turn up?"."""
    passage, pivotal = hit.passage, language.words.pivotal
    first, *others = *passage.sentences, *hit.after
    ours, theirs = (
        (set(language.content(text)), pivotal.intersection(split_words(text)))
        for text in (question.said, passage.heading)
    )
    rest = language.quoting.verdict.sub("", first)
    if ours == theirs or rest == first:
        return first
    following = rest or "".join(others[:1])
    if not following or language.quoting.hangs_on_the_verdict.match(following):
        return f"{passage.heading} {first}"
    return rest[:1].upper() + rest[1:]
