"""Converting the v1 records of Local AI Registry. `importing.import_registry` is the way in."""
