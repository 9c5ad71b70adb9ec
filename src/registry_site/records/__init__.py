"""The shapes of stored files, and the problems found in them. No I/O."""
