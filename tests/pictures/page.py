"""Draws the sample of printed text into the named file."""

import sys
import textwrap

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

WORDS = (
    "A page of print is made of a few shapes that come again and again. A dictionary that has learned those shapes "
    "needs only one or two atoms for a patch, where cosines need many. Noise has no shapes, and so it is left behind. "
)

page = Image.new("L", (512, 512), 215)
font = ImageFont.truetype(font_manager.findfont("DejaVu Sans Mono"), 15)
ImageDraw.Draw(page).multiline_text((12, 10), "\n".join(textwrap.wrap(8 * WORDS, 54)[:29]), 40, font, spacing=3)
page.save(sys.argv[1], optimize=True)
