"""What can be told about a question and a passage before the judge reads them."""

from collections.abc import Sequence

from bridge.knowledge.index import Hit
from bridge.knowledge.question import Question
from bridge.knowledge.quote import best_first
from bridge.language import Language, split_words

Evidence = dict[str, float]

_LONG_QUESTION_WORDS = 20
_MANY_UNEXPLAINED_WORDS = 6


def gather_evidence(
    question: Question, hits: Sequence[Hit], rank: int, language: Language
) -> Evidence:
    hit, content = hits[rank], language.content
    named, stems = language.named(question.reworded), set(content(str(hit.passage)))
    heading = set(content(hit.passage.heading))
    sentences = hit.passage.sentences
    sentence = content(sentences[best_first(hit, question)[0]])
    explained = language.named(question.last_sentence) <= heading.union(sentence)
    subject_named = set(sentence[:1]) <= set(content(question.reworded))
    return {
        "similarity": float(hit.sentence_similarities.max()),
        "runner_up": rank > 0,
        "behind": hits[0].similarity - hit.similarity,
        "lead": hit.similarity - hits[-1].similarity,
        # The judge is harsher on a question that comes with a story.
        "words": min(len(split_words(question.said)), _LONG_QUESTION_WORDS),
        "story": question.has_story,
        "asks": "?" in question.said or bool(language.patterns.asks.search(question.said)),
        "kind_missing": question.misses_its_kind_in(" ".join(sentences)),
        "heading_named": not named.isdisjoint(heading),
        "same_subject": explained and subject_named,
        # "How much is a room?" is all there in "The fee for smoking in a room is 150 dollars."
        "narrower_subject": explained and not subject_named,
        # A near miss names just one thing that the passage lacks. A paraphrase names many.
        "unexplained": min(len(named - stems), _MANY_UNEXPLAINED_WORDS),
        "paraphrase": named.isdisjoint(stems),
    }
