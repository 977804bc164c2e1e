"""Draws the picture of good and bad placements for the manual."""

from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from tools.video_generator.plans import Plan
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.video import render_frames
from tools.video_generator.script.hands import HandGoal
from tools.video_generator.script.video_script import write_script

_GOOD, _FAIR, _POOR = "#1b6e3c", "#8a5a00", "#b3261e"
_CAPTIONS = {
    "overhead": ("Best: above the table, on a lamp or an arm", _GOOD),
    "tripod": ("Good: on a tripod beside the table", _GOOD),
    "box": ("Good: on a cereal box", _GOOD),
    "upright": ("Fair: upright on a shelf. The cards are small", _FAIR),
    "books": ("Fair: on a few books. Far cards look flat", _FAIR),
    "laptop": ("Poor: a laptop's webcam. Low and coarse", _POOR),
}
_COLUMNS, _WIDTH_PX, _HEIGHT_PX, _CAPTION_PX, _GAP_PX = 3, 400, 225, 30, 12
_PLAN = Plan("placements", "overhead", 3, (HandGoal(drop=True, max_turns=8, hit=True),))


def draw_placement_sheet() -> Image.Image:
    """Shows the same moment of the same hand from each placement."""
    cell_width, cell_height = _WIDTH_PX + _GAP_PX, _HEIGHT_PX + _CAPTION_PX + _GAP_PX
    size = _COLUMNS * cell_width + _GAP_PX, len(_CAPTIONS) // _COLUMNS * cell_height + _GAP_PX
    sheet, artwork = Image.new("RGB", size, "white"), Artwork.procedural()
    for number, (placement, (caption, color)) in enumerate(_CAPTIONS.items()):
        script = write_script(replace(_PLAN, placement=placement), artwork.shape)
        last_discard = max(move.at for move in script.label.moves if move.type == "discard")
        frame = Image.fromarray(next(render_frames(script, artwork, [last_discard + 1])))
        frame.thumbnail((_WIDTH_PX, _HEIGHT_PX))
        left, top = _GAP_PX + number % _COLUMNS * cell_width, _GAP_PX + number // _COLUMNS * cell_height
        sheet.paste(frame, (left + (_WIDTH_PX - frame.width) // 2, top))
        middle = left + _WIDTH_PX // 2, top + _HEIGHT_PX + _CAPTION_PX // 2
        ImageDraw.Draw(sheet).text(middle, caption, color, ImageFont.load_default(18), anchor="mm")
    return sheet
