"""The combination rules of section 2.2."""

import numpy as np
from scipy.special import softmax

from airglyph.recognizers.methods import Rule
from airglyph.recognizers.ridge import Matrix

_SHARPNESS = 10  # outputs aim at 0 and 1, so a lead of 0.2 becomes odds of about 7 to 1


def combine(member_scores: Matrix, rule: str) -> Matrix:
    """Turn outputs of shape (members, samples, classes) into one score a class; rows sum to 1.

    Under `majority` the mean rule casts one more, fractional, vote. That can never outweigh a whole
    vote, but it breaks ties and ranks the classes that no member chose.
    """
    pooled = member_scores.max(axis=0) if Rule(rule) is Rule.MAX else member_scores.mean(axis=0)
    scores: Matrix = softmax(_SHARPNESS * pooled, axis=1)
    if rule == Rule.MAJORITY:
        for choices in member_scores.argmax(axis=2):
            scores[np.arange(len(scores)), choices] += 1
        scores /= len(member_scores) + 1
    return scores
