"""The tracker's thresholds, one class for each job.

A cell is a square of 16 pixels in a 1080p frame. An index size is the distance from a rank to its suit.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class PictureConfig:
    """Whether the picture can be trusted, and what to tell the user if not."""

    # Black bars
    max_black: int = 24  # Gray levels. Black is 16 in a video whose range is mislabeled.
    max_bar_lit: float = 0.1  # The share of a line across a bar that a logo or a clock may cover.
    min_picture_lit: float = 0.5  # The share of its first line that is lit. A dark room fades out instead.
    bar_samples: int = 60  # Along each line.
    bar_margin_px: int = 4  # Of the picture, where compression smears a bar into it.

    # A frozen video
    frozen_seconds: float = 3.0  # Longer than anybody holds an arm still to within a pixel.
    min_moving_frames: int = 3  # In a row, before it stops. A lamp that is switched changes only one.
    freeze_samples: int = 240  # Along the frame's long side.
    repeat_noise_level: int = 8  # Gray levels by which an encoder still refines a repeated frame.
    max_still_change: float = 0.0005  # The share of samples that may differ by more in a frame that is still.
    min_repeats: float = 0.8  # The share of still frames with no such sample. A live image has a few.

    # Focus
    harmless_blur: float = 0.1  # In index sizes. Up to here, indices are read as well as sharp ones.
    unreadable_blur: float = 0.2  # In index sizes. Here a third are misread, and soon after none is right.
    lost_ratio: float = 1.7  # Times the camera's best blur. Between those two, it shows that focus was lost.
    min_blind_blur_px: float = 1.3  # A sharp frame measures up to 1.0. Below this, size is the problem.
    refocus_ratio: float = 1.15  # A change by this factor is one of focus. Noise is about a third of it.
    pixel_blur_px: float = 0.7  # Added before two blurs are compared, since less is lost in the pixels.
    catch_up_seconds: float = 1.5  # After the focus returns, to read the table again past any arm.
    trend_frames: int = 3  # Their median ignores one frame in which a hand spoils the measurement.
    blurry_seconds: float = 3.0  # Autofocus usually recovers sooner.
    guessed_index: float = 0.01  # Of the frame's long side, until an index has been seen.
    max_measurable_px: float = 1.8  # Noise hides more blur than this, so it is measured at half the size.
    patch_px: int = 32  # The side of the patch around each edge.
    probe_sigmas_px: tuple[float, float] = (0.6, 1.8)  # The first also removes the sensor's noise.
    min_edge_contrast: int = 35  # Gray levels. A weaker edge may be a shadow, which is always soft.
    min_edges: int = 12  # About a third of one card's outline.
    max_edges: int = 48  # More cost time, and add little.
    edge_percentile: float = 30  # Of the edges, from the sharpest. Some are soft because they move.

    # Mirroring. Evidence is in log odds of it, and a clear index gives about 6 either way
    mirrored_evidence: float = 9.0  # More than any one index gives, and less than one card.
    not_mirrored_evidence: float = -30.0  # Three cards. Then the check stops, and costs nothing.
    diagonal_evidence: float = 10.0  # For which diagonal two indices are on. It tells even for an A, 8 or Q.
    min_diagonal_slope: float = 0.35  # Half a card's, and more than between two corners of one side.
    max_diagonal: float = 20.0  # Index sizes, for one that is foreshortened to half.
    min_diagonal_confidence: float = 0.6  # Of each of those indices.

    # Light and placement
    min_brightness: int = 28  # Gray levels, of the brightest pixels. Noise hides an index in less light.
    dark_seconds: float = 2.0  # Longer than a sleeve covers the lens, or a camera takes to start.
    min_elevation: float = 17.0  # Degrees. Below it, the far side of any table is a sliver.
    low_elevation: float = 30.0  # Below it, raising the camera helps more than moving it closer.
    min_margin_cards: float = 0.75  # From the pile's center to the frame's edge, for a discard to fit.
    max_card_fraction: float = 0.3  # Of the frame's long side. Then no spread fits beside the pile.
    min_card_px: float = 60.0  # The length at which an index has 6 pixels from rank to suit.
    max_aspect_ratio: float = 3.0  # Of a card's width to its height in the frame, from 15° to 25° up.
    paper_level: float = 0.75  # Of a face's brightness, down to which its paper extends.
    min_paper_fill: float = 0.8  # Of the convex hull of a card's paper. A sleeve or glare has less.
    min_face_share: float = 0.2  # Of all that looks face up. A scrap of something else has less.
    no_cards_seconds: float = 30.0  # Longer than a player thinks, after picking up the only discard.


@dataclass(frozen=True)
class MotionConfig:
    """Which parts of a frame moved, and when they are worth reading."""

    # Frames
    max_side_px: int = 1920  # A larger frame is scaled down, since it would cost too much time.
    min_side_px: int = 120  # No smaller frame can show a card that could be read.
    max_skip_seconds: float = 2.0  # Then a full frame is processed, in case a card lies where a fan was.
    min_changed_cells: int = 3  # Fewer are noise.

    # The camera's own motion
    min_shake_px: float = 0.18  # In the thumbnail. Less is noise.
    max_shake_px: float = 2.5  # More is a bump, after which the camera stays where it is.
    max_flow_points: int = 80  # Corners that are followed from a keyframe.
    min_flow_quality: float = 0.004  # Of the best corner's. Low, since wood grain is all that a table has.
    flow_spacing_px: int = 22  # Between them, so that they cover the frame and not only the cards.
    max_flow_error_px: float = 0.7  # For a point to agree with a shift.
    max_unmoved_share: float = 0.4  # Of the points. If more stay put, so did the camera.
    min_agreeing_share: float = 0.3  # Of the points. The rest may be on people.
    max_misaligned_ratio: float = 0.9  # Of the pixels that differ from the keyframe, after a shift to before.
    min_flow_points: int = 10  # That must move together.
    min_flow_spread: float = 0.1  # Of the frame. Points that move together over less are on a hand.
    keyframe_seconds: float = 3.0  # Then the points are chosen again, since cards come and go.

    # Thumbnails
    thumbnail_px: int = 480  # The long side. A card is still about 20 pixels long.
    noise_level: float = 9.0  # Gray levels by which a dark pixel may differ between frames.
    relative_noise: float = 0.1  # Of its brightness, in addition.
    min_changed_mean: float = 30.0  # Out of 255, which is two pixels of a cell.
    min_gain_change: float = 0.015  # Of the exposure, for it to be worth correcting.
    ink_level: float = 5.0  # Gray levels by which ink is darker than the paper around it.
    relative_ink: float = 0.06  # Of the paper's brightness, in addition.

    # Changed regions
    min_still_seconds: float = 0.12  # Before a cell is read: one frame.
    recent_motion_seconds: float = 0.3  # A cell that moved this recently is expected to need a read.
    reread_delays_seconds: tuple[float, ...] = (0.35, 1.0)  # A later frame can show an index that was missed.
    stale_tolerance: float = 1.4  # Higher than for motion, so that drifting light does not trigger a read.
    merge_radius_cells: int = 2  # Changes this near to each other are read together.
    min_region_cells: int = 6  # A smaller change is noise.
    rest_seconds: tuple[float, ...] = (0.0, 0.0, 0.5, 1.0, 2.0)  # After so many reads in a row found no card.
    miss_memory_seconds: float = 4.0  # Without a read for this long, that count starts over.
    face_radius_cells: int = 3  # Cells this near to a card never rest.

    # Where cards may be
    min_paper_lightness: float = 0.45  # Of the paper of the cards on the table, for a card in shadow.
    min_paper_grayness: float = 0.75  # A color's least channel over its greatest, with that paper as white.
    faint_ink_cells: int = 2  # Of blank paper beside ink. A far index is too faint to show in a thumbnail.
    card_radius_cells: int = 5  # Around an index, within which what is face up is its card.
    play_radius_cells: int = 3  # Around an index that has lain on the table.
    fan_still_seconds: float = 1.0  # How long the place of a held card must be still to be read again.
    fan_radius_cells: int = 5  # One part of a fan that moves shows that this much more of it does.


@dataclass(frozen=True)
class ArmConfig:
    """Finding arms, and the seats that they come from."""

    # Foreground
    tolerance: float = 0.6  # Times the noise level. Low, because an arm can be nearly the table's color.
    max_foreground: float = 0.45  # Of the frame. If more has changed and is still, the scene is a new one.
    rest_seconds: float = 5.0  # Anything that is still for this long becomes background.
    object_rest_seconds: float = 0.5  # The same for an object that touches no arm, such as a card or a plate.
    max_idle_seconds: float = 1.0  # An arm that has not moved for this long is resting, not reaching.
    occupancy_seconds: float = 8.0  # The window over which a body is told from a passing arm.
    body_occupancy: float = 0.35  # The share of that window for which a body or a fan covers a place.
    reach_meters: float = 0.5  # The radius of the table. Bodies and the room lie beyond it.
    cell_meters: float = 0.0125  # The resolution of the view from above.
    min_length_meters: float = 0.06  # An arm reaches at least a finger's length past the rim.
    min_width_meters: float = 0.035  # Narrower than a wrist. The edge of a shaking object is narrower still.
    max_gap_meters: float = 0.08  # Where an arm crosses something of its own color, and is not seen.
    hand_meters: float = 0.05  # The end of the arm that is averaged for its tip.
    body_weight: float = 0.2  # In an arm's direction, of a part that may be a fan which it touches.
    forearm_meters: float = 0.3  # From the tip. Beyond it, an arm merges with the body and its held cards.

    # Seats
    shoulder_meters: float = 0.55  # From the middle of the table to the players' shoulders.
    forearm_slope: float = 0.2  # It rises from the fingertips. To a low camera, higher looks like farther.
    outward_pull: float = 0.12  # Toward the nearest seat, which decides when only fingers are in view.
    max_age_seconds: float = 2.5  # How long before a card came to rest the arm that brought it was there.
    max_distance_meters: float = 0.12  # From that arm's tip to the card's center.
    meters_per_second: float = 0.05  # An arm that was there a second earlier counts as this much farther.
    max_sightings: int = 400  # About a minute, for a card that is read only once the focus returns.


@dataclass(frozen=True)
class PlaneConfig:
    """Finding the table's plane and the deck's shape."""

    # Before it is known
    guesses: tuple[tuple[float, float], ...] = ((40, 0.5), (60, 0.25), (0, 0.33))
    """Degrees of pitch and meters of height, tried in turn until a card is seen: usual, low and close."""
    table_radius: float = 0.55  # Meters from the cards, beyond which nothing is read.
    max_distortion: float = 0.15  # Of an index, by a change of the plane. Beyond it, all is read again.

    # Outlines
    outline_margin: float = 0.06  # Of the frame's long side, around a region, for a card that overlaps it.
    search_side_px: int = 960  # Contours are traced with the frame's long side at most this.
    outline_levels: tuple[float, ...] = (0.25, 0.45, 0.6, 0.75, 0.88)  # Between darkest and lightest.
    min_side: float = 0.012  # Of the frame's long side. No smaller card can be read.
    max_side: float = 0.45  # Of the frame's long side.
    min_fill: float = 0.93  # Of the quadrilateral. Rounded corners leave 99%, and a thumb far less.
    corner_tolerance: float = 0.025  # Of the perimeter, by which a contour may stray from its quadrilateral.
    corner_share: float = 0.12  # Of a side, at each end, that is left out for being rounded.
    edge_samples: int = 16  # Along each side.
    edge_search_px: int = 4  # On each side of the traced contour.
    max_edge_error_px: float = 0.7  # From a straight line, for nine samples in ten.
    min_edge_contrast: float = 12.0  # Gray levels across an edge.
    ring_scales: tuple[float, float] = (1.07, 0.9)  # Of an outline, to look just outside and inside it.
    max_ring_change: float = 0.5  # Of its contrast, from beside a side to beyond a corner. Checks have 1.

    # Measurements
    min_outline_size: float = 3.0  # In sizes of the nearest index. A diamond pip is smaller.
    max_face_offset: float = 0.04  # Of its sides, between the middles of a face's outline and indices.
    same_place: float = 0.1  # The largest difference between duplicates, relative to their size.
    same_reading: float = 0.01  # The same, for a duplicate to add nothing.

    # The fit. Priors are (mean, standard deviation). Errors are standard deviations, relative by default
    pitch: tuple[float, float] = (0.7, 0.6)  # Radians from straight down: overhead to on a few books.
    roll: tuple[float, float] = (0.0, 0.25)  # Radians. A propped phone is nearly level.
    log_height: tuple[float, float] = (math.log(0.45), 0.7)  # Meters.
    log_focal_length: tuple[float, float] = (math.log(0.75), 0.28)  # Long sides: 67°, as on most phones.
    deck_spreads: tuple[float, ...] = (0.06, 0.2, 0.1, 0.4)  # Of `CardShape`'s fields, among decks.
    diagonal_at_no_index: tuple[float, float] = (0.098, 0.007)  # Meters, if indices had no size.
    diagonal_loss: float = 1.85  # Per index size, since a larger index is centered farther in.
    corner_error_px: float = 0.5  # Of an outline's corners.
    outline_error: float = 0.012  # From a bent card and the lens's distortion.
    traced_taper_error: float = 0.05  # An inferred side says nothing of the perspective.
    back_scale: tuple[float, float] = (0.95, 0.08)  # An outline with no name may be the design on a back.
    back_aspect_error: float = 0.05  # Of that design's proportions, from a card's.
    diagonal_error: float = 0.022  # Includes the height of the discard pile.
    diagonal_angle_error: float = 0.06  # Radians, from the detector's error in an index's direction.
    index_size_error: float = 0.06  # The detector's, with the differences among ranks.
    usual_angles: tuple[tuple[float, float], ...] = ((15, 0), (50, 0))  # Degrees of pitch and roll.
    max_ambiguous: int = 6  # Measurements. With more, the last fit is the only start that is needed.
    iterations: int = 6  # Of Gauss-Newton, at most.
    step_lengths: tuple[float, ...] = (1, 0.5, 0.2, 0.05, 0)  # Tried at each iteration.
    min_gain: float = 0.05  # In the cost, for another iteration.

    # Consensus. Each measurement in view has one vote for a plane that includes it
    max_error: float = 16.0  # Squared Mahalanobis distance. About 1 in 300 lying cards exceeds it.
    max_unnamed_error: float = 9.0  # Lower, because a thick stock's silhouette is nearly a card's.
    max_added_cost: float = 7.0  # To the fit, by indices alone. A held card often fits if the plane bends.
    enough_faces: int = 3  # In the fit. Then it is certain, and no more are traced.
    face_votes: int = 3  # No finger covers any of a face's outline, so it is not held.
    max_unnamed_votes: int = 2  # In all, since such outlines may be coasters or a pattern.
    min_votes: int = 2  # For a plane to be the table.
    incumbent_votes: int = 1  # The head start of a plane on which the deck has been measured.
    firm_cards: int = 3  # In view on a plane. Then no single card can replace it.
    min_edges: int = 3  # That a card must show on the plane, for its indices to measure it.
    pile_distance: float = 2.0  # Card lengths from the stock, within which one edge fewer is enough.
    max_off_center: float = 0.3  # Of the frame, for indices alone to start a plane. Hands are farther out.
    lone_card_seconds: float = 1.0  # After this long with nothing to contradict it, one card is enough.
    max_challengers: int = 3  # Cards off the plane whose own planes are tried, at each change.
    max_history: int = 10  # Measurements of each kind that the fit remembers.


@dataclass(frozen=True)
class TrackConfig:
    """Reading indices, and tracking them. Agreement is the probability that two name the same card."""

    # Reads
    index_px: tuple[float, ...] = (13.0, 17.0, 11.0)  # An index's size for the detector, at each read.
    ink_radius_cells: int = 3  # What is read around ink. A faint index is this near to a pip or an edge.
    averaged_frames: int = 4  # At most, for one read.
    min_face_probability: float = 0.6  # From the detector's face map, for a cell to show a face-up card.
    max_arm_still_seconds: float = 2.0  # Stiller foreground is a change of light, or of the camera's place.
    min_clear_confidence: float = 0.5  # Of a whole index, for its size to tell how much blur is too much.
    max_hidden_seconds: float = 8.0  # Then a covered card is forgotten.
    region_margin: float = 1.6  # The context around a region, in index sizes.
    min_score: float = 0.15  # From the detector, for a proposal to be classified.
    far_index_px: float = 10.0  # The far classifier was trained on indices up to this size.
    max_body_probability: float = 0.99  # Of a far index's card. Below it, the card's body is read too.
    body_weights: tuple[float, float] = (0.75, 0.25)
    """The exponents of the body's odds for the rank and the suit. The classifier sees the nearest pip too."""
    min_body_odds: float = 0.005  # Of any rank or suit against the best, since it may be another card's body.
    max_proposals: int = 80  # In one region. It bounds the time of a read.
    max_pixels: int = 1600 * 900  # Of the detector's input. A larger region is read at a lower scale.

    # Tracks. Distances are in index sizes unless they say
    template_radius: float = 1.1  # Holds the rank and the suit.
    search_radius: float = 0.35  # For the template. A card that went farther was moved.
    radius_limits_px: tuple[int, int] = (3, 100)  # Of both, whatever the plane makes of them.
    min_correlation: float = 0.88  # With the template, for the index to be there still.
    sure_correlation: float = 0.96  # Below it, another card's index may be there, so it is read again.
    max_drift: float = 0.05  # For it to be still.
    max_drift_px: float = 1.2  # The same for a small index, which noise moves by more.
    settle_seconds: float = 1.5  # A card that drifts sooner than this had only paused in a player's hand.
    max_weight: float = 3.0  # Detections of an unmoved card repeat the same errors, so more add nothing.
    late_read_probability: float = 0.95  # Of its card. A far index below it is read again as it lies there,
    late_read_seconds: tuple[float, ...] = (2.0, 3.0, 4.5)  # this long after it came,
    late_read_weight: float = 1.5  # and the earlier detections then weigh no more than this.
    discounted_weight: float = 0.1  # Of all that was read on another plane.
    half_hidden_weight: float = 0.1  # Of a detection. That of a whole index is 1 more.
    converged_probability: float = 0.97  # That it is an index, is whole, and is that card.
    min_new_confidence: float = 0.25  # For a detection to start a track.
    min_card_confidence: float = 0.45  # For a track to show a card by itself.
    same_distance: float = 0.4  # Between a track and a detection of it.
    return_distance: float = 0.5  # The same for a track that was hidden, since an arm may nudge a card.
    exact_distance: float = 0.3  # Within it, a half-hidden index need not agree.
    whole_agreement: float = 0.25  # For a whole index to be a hidden track's.
    half_hidden_agreement: float = 0.1  # The same for a half-hidden one.
    rival_probability: float = 0.9  # Of a track and a detection in one place, for them to be two cards.
    rival_agreement: float = 0.02  # The most that they may then have.
    suppress_distances: tuple[float, float] = (0.45, 0.8)  # For a weaker detection of like and unlike size.
    like_size_ratio: float = 1.3  # Up to which two indices are of like size.
    max_lost_tracks: int = 80  # Remembered, in case their cards are uncovered again.

    # The tracks of one card. Distances are in card lengths
    half_hidden_name_weight: float = 0.3  # Of such an index, in naming its card.
    half_hidden_confidence: float = 0.6  # The share of its confidence that its card gets.
    strong_agreement: float = 0.4  # Enough for two indices that point the same way.
    min_agreement: float = 0.01  # Enough at a card's other end.
    max_center_distance: float = 0.5  # Between two tracks' estimates of the card's center.
    max_close_distance: float = 0.18  # Less than the step between the cards of a spread.
    min_diagonal: float = 0.9  # Of the deck's. Indices that are closer are at the ends of one side.
    max_diagonal: float = 25.0  # In index sizes. It is about 9 on a standard card.
    diagonal_degrees: tuple[float, float] = (18.0, 80.0)  # From the long side. It is about 40 on the plane.
    min_opposition: float = 0.85  # Minus the cosine between the directions of opposite indices.

    # Reports
    max_candidates: int = 6  # Names for one card.
    min_probability: float = 0.001  # Of such a name.
    min_index_px: float = 4.5  # From rank to suit, where the table is foreshortened most, to read an index.
    max_arrivals: int = 15  # The latest whole cards, among which the discards show where the pile is.


@dataclass(frozen=True)
class HeldCardConfig:
    """Telling held cards from lying ones."""

    # Evidence is in log odds that cards lie on the table
    min_evidence: float = 2.5  # To report a card. Naming a held one is worse than missing one.
    size_evidence: float = 1.0  # For indices of just the right size. It falls with the error.
    diagonal_evidence: float = 2.5  # The same, for the distance and angle between opposite indices.
    side_evidence: tuple[float, ...] = (-1.0, -1.0, 0.0, 3.0, 5.0)  # By the most sides that any card shows.
    ends_evidence: float = 7.0  # Instead, for a square end on each side. One alone may be the top of a fan.
    contact_evidence: float = 4.5  # For overlapping a card that lies on the table, or did a moment ago.
    held_place_evidence: float = -2.0  # For being where a card was held.
    unknown_deck_evidence: float = -1.5  # Before the deck is measured, so that only four edges will do.
    fan_evidence: float = -2.0  # For being fanned out, as nearly every hand is and few spreads are.
    min_fan_degrees: float = 20.0  # Between two cards of a fan.
    pile_distance: float = 1.5  # Card lengths from the middle of the cards, where a fan is the pile.
    misfit_evidence: float = -1.5  # From size, shape and edges. With less, the place is a held card's.
    max_size_error: float = 4.5  # Of an index, for it to lie on the table whatever its neighbors do.
    overlap_distance: float = 0.7  # Card lengths between the centers of cards that are judged together.
    lying_memory_seconds: float = 4.0  # Longer than an arm takes to cover one discard with another.
    held_memory_seconds: float = 20.0  # Players hold their cards in one place, turn after turn.

    # A card's edges, which also help to measure the plane
    turns_degrees: tuple[float, ...] = (-6, -4, -2, 0, 2, 4, 6)  # Covers the error in an index's direction.
    edge_search: float = 0.005  # Meters to each side of an expected edge, for the error in a card's place.
    edge_step: float = 0.0005  # Meters between the lines that are tried.
    max_span_error: float = 0.02  # Of the distance between opposite edges, on a plane that is exact.
    plane_deviations: float = 1.5  # Standard deviations of the plane's error that are allowed as well.
    edge_samples: int = 20  # Along each side.
    straight_share: float = 0.85  # Of a side, between its rounded corners.
    min_edge_share: float = 0.7  # Of a side's length that must show the edge.
    min_edge_contrast: float = 5.0  # Gray levels across two pixels. Two white cards meet at little more.
    min_table_contrast: float = 15.0  # The same, between a card and the table.
    max_end_error: float = 0.04  # Of a square end's length. More, for a rough plane, would let in a fan.
    corner_samples: int = 5  # Of a short side, beside a corner: the 15 mm that the first card of a row shows.
    trace_search: float = 0.01  # Meters to each side of an edge, on a plane that is only roughly known.
    trace_degrees: float = 10.0  # To each side of an edge's direction, likewise.
    min_trace_share: float = 0.5  # Of the contrast of a card's clearest side. A fainter line is not its edge.
    trace_peak: float = 0.8  # Of a side's best contrast, for a line to count toward its position.


@dataclass(frozen=True)
class UnreadConfig:
    """Noticing cards that lie on the table but were not read."""

    # Face-up patches
    reach_meters: float = 0.45  # From the pile. Beyond it, cards are held.
    cell_meters: float = 0.004  # The resolution of the view from above.
    min_face_probability: float = 0.5  # From the detector's face map.
    margin_meters: float = 0.008  # Around a read card, for the error in its place and in the face map.
    min_width_meters: float = 0.012  # Of a patch. A card in a spread shows a strip of about 0.02.
    min_length_meters: float = 0.06  # Two thirds of a card, and more than a chip or a coin.
    pile_meters: float = 0.11  # The radius within which old discards stick out from under the top one.
    same_place_meters: float = 0.04  # Between a patch and itself in a later frame: half a card.
    same_move_seconds: float = 1.5  # Between two changes that one arm made.
    still_seconds: float = 2.0  # Every read of a region is over by then, and a held card has swayed.
    memory_seconds: float = 5.0  # For a patch that an arm covers. No turn is so short.
    joker_gap_seconds: float = 2.0  # A joker is still reported for this long, as its corner is often missed.
    max_moving: float = 0.2  # The share of a patch that may move meanwhile, as under a shadow.
    row_meters: tuple[float, float] = (0.07, 0.13)  # The height of a row of cards that is a little uneven.
    min_card_width_meters: float = 0.045  # A bridge card's, less the margins.
    min_fill: float = 0.72  # Of the rectangle around such a row.
    min_certainty: float = 0.5  # Of a card's name, for it to count as read.
    max_ink_level: float = 0.75  # Relative to the paper.
    pip_meters: float = 0.02  # A wider mark is a finger, a cup or a shadow.
    min_ink: float = 0.03  # The share of a patch. The plates in generated videos have up to 0.018.

    # Jokers
    min_joker_score: float = 0.4  # From the joker detector, as for a photo.
    max_joker_size_ratio: float = 1.7  # Between a joker's corner and the deck's indices.
    min_joker_face_probability: float = 0.6  # At the corner.
    max_index_probability: float = 0.5  # From the classifier, which does not take a joker's corner for one.
    index_clearance: float = 1.2  # Index sizes from any index that was read. A spread's step is about 2.


PICTURE = PictureConfig()
MOTION = MotionConfig()
ARMS = ArmConfig()
PLANE = PlaneConfig()
TRACKS = TrackConfig()
HELD = HeldCardConfig()
UNREAD = UnreadConfig()
