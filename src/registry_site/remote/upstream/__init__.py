"""Asking the Hub, GitHub and image registries about what the recipes name. `refreshing.Refresh` is the way in."""
