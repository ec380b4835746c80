"""What can be told about a question and a passage before the judge reads them."""

import math
from collections.abc import Sequence
from statistics import fmean

from bridge.knowledge.hit import Hit
from bridge.knowledge.index import Index
from bridge.knowledge.question import Question, days_in
from bridge.knowledge.weights import Evidence
from bridge.language import Language, split_words

_LONG_QUESTION_WORDS = 20
_MANY_UNEXPLAINED_WORDS = 6
_FEW_PASSAGES, _MANY_PASSAGES = 10, 1000


def about_the_passage(
    question: Question, hit: Hit, hits: Sequence[Hit], index: Index, language: Language
) -> Evidence:
    passage, content = hit.passage, language.content
    heading, text = set(content(index.label(passage))), " ".join(passage.sentences)
    named, stems = language.named(question.reworded), heading.union(content(text))
    likeliest = max(
        range(len(passage.sentences)),
        key=lambda at: (
            not question.misses_its_kind_in(passage.sentences[at]),
            hit.sentence_similarities[at],
        ),
    )
    sentence = content(passage.sentences[likeliest])
    explained = language.named(question.last_sentence) <= heading.union(sentence)
    subject_named = set(sentence[:1]) <= set(content(question.reworded))
    rival = max((other.score for other in hits if other is not hit), default=hit.score)
    rarities = {stem: index.rarity(stem) for stem in named}
    lacking = named - stems
    evidence = {
        "similarity": float(hit.sentence_similarities.max()),
        "passage_similarity": hit.similarity,
        "keywords": math.log1p(hit.keywords),
        "behind": max(rival - hit.score, 0),
        "lead": max(hit.score - rival, 0),
        "runner_up": hit is not hits[0],
        "same_document": fmean(other.passage.title == passage.title for other in hits),
        # The judge is harsher on a question that comes with a story.
        "words": min(len(split_words(question.said)), _LONG_QUESTION_WORDS),
        "story": question.has_story,
        "asks": language.asks_something(question.said),
        "whether": question.wants_yes_or_no,
        "kind_missing": question.misses_its_kind_in(text),
        "kind_found": question.finds_its_kind_in(passage.sentences[likeliest]),
        "day_missing": bool(question.days and not days_in(str(passage), language)),
        "heading_named": len(named & heading) / max(len(heading), 1),
        "same_subject": explained and subject_named,
        # "How much is a room?" is all there in "The fee for smoking in a room is 150 dollars."
        "narrower_subject": explained and not subject_named,
        "covered": sum(rarities[stem] for stem in named & stems) / (sum(rarities.values()) or 1),
        # A near miss names just one thing that the passage lacks. A paraphrase names many.
        "unexplained": min(len(lacking), _MANY_UNEXPLAINED_WORDS),
        "named_elsewhere": max((rarities[stem] for stem in lacking if index.has(stem)), default=0),
        "unheard_of": sum(not index.has(stem) for stem in named) / max(len(named), 1),
        "paraphrase": named.isdisjoint(stems),
    }
    # Shared words prove more in a handbook than in a hundred pages on one subject.
    size = math.log(min(max(len(index.passages), _FEW_PASSAGES), _MANY_PASSAGES) / _FEW_PASSAGES)
    return evidence | {"size": size} | {f"{name} by size": v * size for name, v in evidence.items()}


def about_each_sentence(question: Question, hit: Hit, language: Language) -> list[Evidence]:
    sentences = hit.passage.sentences
    named = language.named(question.reworded).difference(language.content(hit.passage.heading))
    stems = [set(language.content(sentence)) for sentence in sentences]
    return [
        {
            "similarity": float(hit.sentence_similarities[at]),
            "keywords": math.log1p(hit.sentence_keywords[at]),
            "alone_names": bool(named & stems[at].difference(*stems[:at], *stems[at + 1 :])),
            "kind_missing": question.misses_its_kind_in(sentence),
            "day_named": bool(question.days & days_in(sentence, language)),
            "first": at == 0,
            "first_under_a_question": at == 0 and hit.passage.heading.endswith("?"),
            "length": math.log(len(split_words(sentence))),
            "is_a_question": sentence.endswith("?"),
        }
        for at, sentence in enumerate(sentences)
    ]
