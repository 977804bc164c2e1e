"""Beam search over hypotheses, one observation at a time."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference import discards, plays
from referee.assist.camera.inference.hypothesis import Assumption, ExplainedObservation, Hypothesis
from referee.assist.camera.observations import Observation, PileObservation


class UserAnswer(Struct, frozen=True):
    """A user's answer about one observation: who played it, and whether an assumption about it holds."""

    observation_id: int
    player: int | None
    assumption: Assumption | None = None
    holds: bool = True

    def agrees_with(self, interpretation: ExplainedObservation) -> bool:
        if self.assumption and (self.assumption in interpretation.assumptions) != self.holds:
            return False
        return interpretation.player == self.player or not self.holds


class BeamSearch:
    """Caches the beam after each observation, and resumes from the first one that has changed."""

    def __init__(self, start: Hypothesis, *less_likely: Hypothesis) -> None:
        self.start, self._less_likely = start, less_likely
        self._cache: list[tuple[Observation, UserAnswer | None, list[Hypothesis]]] = []

    def explain(
        self, observations: Sequence[Observation], answers: Mapping[int, UserAnswer]
    ) -> list[Hypothesis]:
        """Returns the surviving hypotheses, likeliest first."""
        hypotheses = [self.start, *self._less_likely]
        for index, observation in enumerate(observations):
            answer = answers.get(observation.id)
            if index >= len(self._cache) or self._cache[index][:2] != (observation, answer):
                self._cache[index:] = [(observation, answer, _advance_beam(hypotheses, observation, answer))]
            hypotheses = self._cache[index][2]
        del self._cache[len(observations) :]
        return hypotheses


def _advance_beam(
    hypotheses: Sequence[Hypothesis], observation: Observation, answer: UserAnswer | None
) -> list[Hypothesis]:
    """Returns the beam after one more observation. An answer that fits no hypothesis is ignored."""
    gap = SEARCH.max_answered_cost_gap if answer else SEARCH.max_cost_gap
    limit = hypotheses[0].cost + 2 * gap
    found: dict[object, Hypothesis] = {}
    for hypothesis in hypotheses:
        if hypothesis.cost > limit:
            break
        own_limit, start = min(limit, hypothesis.cost + gap + SEARCH.usual_step_cost), id(hypothesis.start)
        successors = (
            discards.successors(hypothesis, observation, own_limit)
            if isinstance(observation, PileObservation)
            else plays.successors(hypothesis, observation, own_limit)
        )
        for successor, interpretation in successors:
            if successor.cost > limit or (answer and not answer.agrees_with(interpretation)):
                continue
            key = (
                start,
                len(successor.seats.bearings),
                successor.moves,
                successor.discards[-1:],
                successor.tapped,
            )
            if key not in found or successor.cost < found[key].cost:
                found[key] = replace(successor, interpretation=interpretation, parent=hypothesis)
                limit = min(limit, successor.cost + gap)
    if not found:
        return _advance_beam(hypotheses, observation, None) if answer else list(hypotheses)
    best = sorted(found.values(), key=lambda hypothesis: hypothesis.cost)[: SEARCH.beam_width]
    return [hypothesis for hypothesis in best if hypothesis.cost <= best[0].cost + SEARCH.max_cost_gap]
