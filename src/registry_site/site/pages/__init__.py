"""What each kind of page shows. Templates only arrange it."""
