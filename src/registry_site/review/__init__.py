"""What a change between two catalogs means."""
