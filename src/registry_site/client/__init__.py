"""Finding, showing and running recipes from a terminal."""
