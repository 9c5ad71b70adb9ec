"""From other formats to records."""
