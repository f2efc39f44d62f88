"""Stories in which items of two classes show some features, such as spam and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated, ClassVar

from pydantic import Field, model_validator

from exgen.errors import ExgenError, nearest
from exgen.questions.dice import Dice
from exgen.questions.draft import require
from exgen.questions.materials import Story
from exgen.questions.story_fields import Range, Symbol
from exgen.readers.settings import Settings, Text


class Feature(Settings):
    symbol: Symbol
    # For a table's heading: “free”.
    label: Text
    # As a clause: the message contains “free”.
    event: Text
    # How common the feature is in each class.
    in_positive: Range
    in_negative: Range


class ClassifierStory(Story):
    kind: ClassVar[str] = "classifier"

    # A sentence that sets the scene, and what is counted, in the plural.
    scene: Text
    items: Text
    symbol: Symbol
    # As a clause: the message is spam.
    event: Text
    positive: Text
    negative: Text
    prior: Range
    features: dict[str, Feature] = Field(min_length=1)

    @model_validator(mode="after")
    def _distinct_symbols(self) -> "ClassifierStory":
        symbols = [self.symbol, *(feature.symbol for feature in self.features.values())]
        if len(set(symbols)) < len(symbols):
            raise ValueError("the class and each feature need different symbols")
        return self


class PinnedCounts(Settings):
    """A table of counts: the size of each class, and how many of each show each feature."""

    classes: tuple[Annotated[int, Field(ge=1, le=10**6)], Annotated[int, Field(ge=1, le=10**6)]]
    features: dict[str, tuple[int, int]] = Field(min_length=1)

    @model_validator(mode="after")
    def _within_classes(self) -> "PinnedCounts":
        for name, counts in self.features.items():
            if not all(0 <= n <= size for n, size in zip(counts, self.classes, strict=True)):
                raise ValueError(f"the counts of '{name}' must be from 0 to the size of each class")
        return self


@dataclass(frozen=True)
class Column:
    name: str
    feature: Feature
    positive: int
    negative: int


@dataclass(frozen=True)
class Counts:
    positive: int
    negative: int
    columns: Sequence[Column]

    @property
    def total(self) -> int:
        return self.positive + self.negative

    @property
    def givens(self) -> dict[str, object]:
        shown = {c.name: {"positive": c.positive, "negative": c.negative} for c in self.columns}
        return {"positive": self.positive, "negative": self.negative, "features": shown}


def draw_counts(dice: Dice, story: ClassifierStory, total: int, features: int) -> Counts:
    """Counts within the story's ranges. No feature is in all of a class, or in none of it."""

    def share(of: int, plausible: Range) -> int:
        low, high = max(ceil(of * plausible[0]), 1), min(floor(of * plausible[1]), of - 1)
        require(low <= high, "no whole count fits the story's range")
        return dice.between(low, high)

    positive = share(total, story.prior)
    columns = [
        Column(name, f, share(positive, f.in_positive), share(total - positive, f.in_negative))
        for name, f in dice.sample(story.features.items(), features)
    ]
    return Counts(positive, total - positive, columns)


def pinned_counts(story: ClassifierStory, pinned: PinnedCounts) -> Counts:
    for name in (name for name in pinned.features if name not in story.features):
        raise ExgenError(
            f"counts: the story has no feature '{name}'; {nearest(name, story.features)}"
        )
    columns = [Column(n, story.features[n], *counts) for n, counts in pinned.features.items()]
    return Counts(*pinned.classes, columns)
