"""From a catalog to files."""
