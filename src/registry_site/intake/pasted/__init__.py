"""From a pasted launch command or Compose file to a recipe."""
