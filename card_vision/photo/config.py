"""The photo reader's thresholds, one class for each step.

A score is the detector's, from 0 to 1. Distances are in index sizes unless a name or comment says otherwise.
A diagonal is the distance between a card's opposite indices.
"""

from dataclasses import dataclass

Thresholds = tuple[float, float, float]
"""The probabilities at which an unread card is suspected beside an index: in one hand; on a whole table,
which has more corners to be wrong about; and beside a card that overlaps no other, and seldom hides one."""


@dataclass(frozen=True)
class PyramidConfig:
    """The scales at which the detector runs."""

    base_side_px: int = 1280  # The long side of the base level. The others are halves of it.
    min_side_px: int = 100  # Of the smallest level.
    min_thumbnail_side_px: int = 36  # The same when no index was found, because one may fill the image.
    max_base_scale: float = 1.6  # Enlarging a small photo by more adds no detail.
    zoom_factor: float = 1.5  # From the base level to the one for distant cards.
    max_pixels: int = 1280 * 960  # The detector needs about 110 bytes each, so a larger level runs in bands.
    min_score: float = 0.12  # For a peak to be classified.
    min_index_px: float = 9.0  # The detector misjudges the size of a smaller index.
    close_up_index_px: float = 15.0  # If all are larger at half the base size, the base level is skipped.
    min_clear_indices: int = 3  # If this many are smaller than that, the smaller levels are skipped.
    best_index_px: float = 17.0  # Where the detector is most accurate.
    size_penalty: float = 0.3  # Off the score, for each squared octave from that size.
    max_proposals: int = 160  # Three for each card in the deck.


@dataclass(frozen=True)
class RefinementConfig:
    """The second look at an unclear index."""

    low_score: float = 0.15  # Given to an index that is not found again.
    min_score: float = 0.3  # For a peak to count as finding it again.
    likely: float = 0.9  # The probability at which an index is taken as whole, or as half hidden.
    certain: float = 0.97  # The probability at which it needs no second look.
    search_radius: float = 0.7  # Any farther, and the peak is a neighbor in a fan.
    claimed_radius: float = 0.45  # A peak this close to a clear detection belongs to it.
    same_index_radius: float = 0.3  # Peaks this close together vote on one name.
    max_peaks: int = 4  # Classified for each index.
    original_weight: int = 4  # In peaks, because the original detection already averages several crops.


@dataclass(frozen=True)
class MirrorConfig:
    """Evidence is in log odds that the photo is mirrored. A clear index gives about 6 either way."""

    batch_size: int = 2  # Indices checked at a time.
    decisive_evidence: float = 9.0  # More than any one index gives, so no more are checked.
    min_evidence: float = 2.5  # Both for the photo and against its flip. Few plain indices give this much.


@dataclass(frozen=True)
class MergeConfig:
    """Which detections are cards, and which are reasons to be unsure."""

    low_confidence: float = 0.25  # Above this, a legible detection is a warning.
    medium_confidence: float = 0.5  # Above this, it is a card, or else a warning.
    high_confidence: float = 0.8  # Above this, it is a sure card.
    min_whole_card_probability: float = 0.45  # For a whole index to name a card.
    min_partial_card_probability: float = 0.85  # For a half-hidden one, which is more often misread.
    sure_card_probability: float = 0.8  # For the name to be sure.
    certain: float = 0.97  # A probability that overrules weaker signs against an index.
    min_whole_odds: float = 0.15  # Of a card against a whole index's best guess, for it to be that card's.
    min_partial_odds: float = 0.02  # The same for a half-hidden index, which only must not contradict it.
    min_index_probability: float = 0.85  # Above this, a detection is an index even if it names no card.
    min_whole_index_probability: float = 0.9  # Below this, an unclear name is taken for a fragment.
    duplicate_radius: float = 0.75  # The detector often finds an index again, askew, this close by.
    same_rank_radius: float = 0.25  # Two detections whose ranks are this close share one symbol.
    same_size_ratio: float = 1.3  # Below this, two indices may be neighbors in a fan.
    same_size_spacing: float = 0.35  # The least between two such indices, in the tightest fan.
    other_size_spacing: float = 0.8  # The least between others, where the larger has borrowed a pip.
    max_size_ratio: float = 2.4  # To the typical index. Perspective explains no more.
    typical_quality: float = 0.8  # Of the best detection's, for an index to set the typical size.
    any_size_quality: float = 1.9  # Out of about 2. Above this, a detection is kept whatever its size.
    min_table_cards: int = 12  # A whole table, which gives many more false positives than a hand.
    max_alternatives: int = 3  # Other names that are listed for a card.
    min_alternative_probability: float = 0.002  # Of each one, unless the card is doubtful.


@dataclass(frozen=True)
class CardShapeConfig:
    """Where the indices of one card can be, on any deck and from a steep angle. Alignments are cosines."""

    max_opposite_alignment: float = -0.75  # Between the two ends.
    min_length: float = 1.5  # From one end's index to the other's, along the card.
    max_length: float = 14.0  # The same, and also across the card.
    max_diagonal: float = 20.0  # Between opposite indices.
    small_index_factor: float = 1.5  # On those two, when both ends certainly name one card.
    min_side_alignment: float = 0.95  # Between the two indices at one end, on a deck with four.
    max_side_slope: float = 0.7  # The sine of the angle between the line that joins them and the card's top.
    min_width: float = 2.0  # Between them, or across the card between diagonal ones.
    default_diagonal: float = 8.0  # Of a standard card, for a photo in which none shows both ends.


@dataclass(frozen=True)
class HiddenCardConfig:
    """Cards that show no index, because it is under the next card or something covers it."""

    counter_thresholds: Thresholds = (0.55, 0.94, 0.95)
    cover_thresholds: Thresholds = (0.55, 0.75, 0.75)
    min_retry_probability: float = 0.15  # A corner below this is not checked again with jittered crops.
    min_counted_probability: float = 0.75  # Below this, a card makes the reading unsure but is not listed.
    max_hand_cards: int = 6  # Thresholds rise from this many cards to a table's.
    max_cards_without_pile: int = 8  # A photo with more is of a table, which has a discard pile.
    min_fan_alignment: float = 0.5  # The cosine between neighboring indices.
    max_fan_spacing: float = 0.55  # Between them, in diagonals.
    max_row_spacing: float = 1.0  # The same for cards side by side.
    same_index_radius: float = 0.45  # A half-hidden index that was read is this close to the counter's.
    same_cover_radius: float = 0.8  # The same for the cover detector, which has to guess the place.
    same_cover_spacing: float = 1.7  # Its guesses within a finger's width are of one card.
    max_whole_probability: float = 0.97  # Of an index that the counter may have taken for a hidden one.


@dataclass(frozen=True)
class FaceUpAreaConfig:
    """Face-up patches with no index. Distances are in diagonals, and areas in their squares."""

    index_radius_cells: float = 2.0  # A patch this close to an index has been read.
    max_card_reach: float = 1.3  # From an index to any part of its card.
    deck_sample_radius: float = 0.25  # Around an index, where the paper's color is sampled.
    sure_face_probability: float = 0.9  # Of the cells of an unread card.
    min_unread_area: float = 0.35  # One card is about two thirds, and a poker chip under a quarter.
    card_aspect: float = 1.4  # A longer patch is foreshortened, and its area is corrected for that,
    max_stretch: float = 2.5  # by up to this factor.
    max_unread_area: float = 4.0  # More is a cloth or a sheet of paper.
    max_ink_brightness: float = 0.65  # Relative to the paper.
    min_ink_fraction: float = 0.005  # Even an ace has this much ink.
    max_tint_difference: float = 0.35  # From the deck's paper, as the log of a ratio between channels.
    min_shadow_brightness: float = 0.55  # Of a card in shadow, relative to the cards that were read.
    ring_radii: tuple[float, float] = (0.2, 0.45)  # From a patch, where the table should show.
    max_paper_difference: float = 0.1  # As the log of a ratio, for a color to be the patch's paper.
    max_ring_paper_fraction: float = 0.4  # With more, the patch has no edge.


@dataclass(frozen=True)
class FarCardConfig:
    """The second look at a face-up patch with no index, as if from above."""

    size_ratio: float = 0.6  # Of a distant index to those that were read. It picks the face map.
    min_face_probability: float = 0.3  # Of a patch's cells. The detector is unsure of a distant card.
    min_peak_probability: float = 0.7  # Of its best cell.
    min_area: float = 0.015  # In square diagonals: a card three times as far away, from 15° above the table.
    max_patches: int = 4  # The likeliest few, to bound the time on a cluttered table.
    side_px: int = 176  # Of the rectified image.
    spread_px: float = 32.0  # The patch's standard deviation in it, which makes an index about 13 px.
    max_aspect: float = 1.15  # It is stretched to this: between a square and a card, which may lie any way.
    max_radius_px: float = 80.0  # From its center, for an index to be the patch's own.
    min_score: float = 0.3  # For a peak to be classified.
    max_proposals: int = 8  # Two for each corner.
    min_unread_score: float = 0.6  # With an index of this score, a face that names no card is counted,
    min_flat_aspect: float = 1.9  # and so is one this elongated: a card seen from a low angle.


@dataclass(frozen=True)
class GroupConfig:
    """Which cards lie together. Gaps are in diagonals, and an edge is cut if its score is above zero."""

    max_gap: float = 0.2  # Closer cards are in one group.
    max_loose_gap: float = 0.55  # Single cards in a group may be this far apart,
    max_loose_gap_ratio: float = 0.65  # if that is under this fraction of the gap to other cards.
    hand_size_bonus: float = 0.9  # The score that is outweighed by one more group with a hand's size.
    touching_score: float = -1.5  # For cards that touch at any angle.
    aligned_score: float = -10.0  # For cards that touch as in a fan or a row.
    max_misalignment: float = 0.8  # Of those.
    max_flipped_edges: int = 3  # In the search for groups with the hands' sizes,
    max_ambiguous_edges: int = 12  # out of this many with scores near zero.


@dataclass(frozen=True)
class JokerConfig:
    """Which of the joker detector's peaks are jokers."""

    min_score: float = 0.4  # Low, because a missed joker costs more than a false one.
    max_jokers: int = 2  # In a deck.
    max_size_ratio: float = 1.7  # Between a joker's corner and the deck's indices.
    same_corner_radius: float = 1.0  # A joker's word or emblem is longer than an index.
    read_corner_radius: float = 1.2  # Around an index that was read, where a peak is that card's own,
    min_spacing: float = 0.6  # unless it is this far to one side, as in a fan.


PYRAMID, REFINEMENT, MIRROR, MERGE = PyramidConfig(), RefinementConfig(), MirrorConfig(), MergeConfig()
CARD_SHAPE, HIDDEN, FACE_UP = CardShapeConfig(), HiddenCardConfig(), FaceUpAreaConfig()
FAR_CARDS, GROUPS, JOKERS = FarCardConfig(), GroupConfig(), JokerConfig()
