"""What the wording of a question says about the answer it wants."""

from bridge.language import Language, plain, rewrite, split_words


class Question:
    def __init__(self, said: str, language: Language) -> None:
        self.said = said
        questions = language.questions
        self.without_its_day = questions.whether_then.sub(questions.when, said)
        self.reworded = rewrite(self.without_its_day, questions.rewordings)  # for the judge
        sentences = language.sentences(self.reworded) or [""]
        self.last_sentence = sentences[-1]
        self.has_story = len(sentences) > 1 or bool(questions.after_story.search(said))
        # Of a question whether something holds on a day.
        whether = questions.whether_then.search(said)
        self.days = days_in(whether[0], language) if whether else set()
        # Rewording turns "what time" into "when", so the words as they were said come first.
        wordings = [plain(text) for text in (*language.sentences(said)[-1:], self.last_sentence)]
        asked = (kind for text in wordings for kind in questions.kinds if kind.asked.search(text))
        self.kind = next(asked, None)
        self.wants_yes_or_no = not self.kind and bool(questions.whether.search(said))

    def finds_its_kind_in(self, text: str) -> bool:
        """Whether the text has the price, time, place or the like that is asked for."""
        return bool(self.kind and self.kind.given.search(plain(text)))

    def misses_its_kind_in(self, text: str) -> bool:
        return bool(self.kind) and not self.finds_its_kind_in(text)


def days_in(text: str, language: Language) -> set[str]:
    days = {language.stem(day) for day in language.words.days}
    return days.intersection(map(language.stem, split_words(text)))
