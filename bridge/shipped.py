"""Where the prompts, sounds, dialplans and unit are: inside a wheel, or at the top of a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

AGENTS = ROOT / "prompts" / "agents"
LANGUAGES = ROOT / "prompts" / "languages"
DIALPLAN = ROOT / "dialplan"
SOUNDS = ROOT / "sounds"
HOLD_MUSIC = SOUNDS / "hold-music.wav"
SCENARIOS = ROOT / "prompts" / "scenarios"
