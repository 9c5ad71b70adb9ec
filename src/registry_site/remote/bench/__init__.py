"""The live benchmark: a matrix run against an OpenAI-compatible server. See templates/prose/bench-method.md."""
