"""pytest puts only a test's own folder on the import path, and serve_process.py is one above."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
