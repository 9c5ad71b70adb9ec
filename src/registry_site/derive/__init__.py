"""Pure functions from records to facts."""
