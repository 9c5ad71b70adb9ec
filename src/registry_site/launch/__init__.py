"""Commands: what an engine's flags mean, and shell text."""
