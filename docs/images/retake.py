"""Retake round.png from a finished practice round: python docs/images/retake.py evidence/example

It needs Playwright, Pillow and Chromium. Set CHROMIUM if that is not on the path.
"""

import io
import os
import queue
import shutil
import sys
import tempfile
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from debater.journal import JOURNAL_FILE
from debater.web import Site, serve

PICTURE = Path(__file__).with_name("round.png")
MOST_BYTES = 250_000

# The sheet that decided the round, or else the one most argued over; then its first answer with a card.
CHOOSE = """() => {
  const worth = (sheet) =>
    sheet.querySelectorAll(".deciding").length * 10 +
    new Set([...sheet.querySelectorAll("a.cell")].map((cell) => cell.dataset.move.split(".")[0])).size;
  const sheet = [...document.querySelectorAll(".sheet:has(.who)")].sort((a, b) => worth(b) - worth(a))[0];
  const cells = [...sheet.querySelectorAll("a.cell:has(.who)")];
  const near = (cell) => cell.getBoundingClientRect().bottom - sheet.getBoundingClientRect().top < 560;
  document.querySelectorAll(".sheet").forEach((other) => (other.hidden = other !== sheet));
  (cells.find((cell) => cell.dataset.targets && near(cell)) ?? cells[0]).click();
}"""


def screenshot(folder: Path, rounds: Path) -> bytes:
    """The round's flow with a card selected, as the server shows a copy of it."""
    (rounds / "round").mkdir()
    shutil.copy(folder / JOURNAL_FILE, rounds / "round")
    addresses: queue.Queue[list[str]] = queue.Queue()
    threading.Thread(target=serve, args=(Site(rounds=rounds), 0, addresses.put), daemon=True).start()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme="light")
        page.goto(f"{addresses.get(timeout=60)[0]}rounds/round")
        page.get_by_text("The checks found").wait_for(state="attached", timeout=600_000)
        page.get_by_role("tab", name="Flow").click()
        page.evaluate(CHOOSE)
        return page.screenshot()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        taken = Image.open(io.BytesIO(screenshot(Path(sys.argv[1]), Path(scratch)))).convert("RGB")
    taken.save(PICTURE, optimize=True)
    if PICTURE.stat().st_size > MOST_BYTES:
        taken.quantize(256, Image.Quantize.MAXCOVERAGE, 4, dither=Image.Dither.NONE).save(
            PICTURE, optimize=True
        )
    size = PICTURE.stat().st_size
    print(f"Wrote {PICTURE}: {size // 1000} kB.")
    sys.exit(f"That is over {MOST_BYTES // 1000} kB." if size > MOST_BYTES else 0)
