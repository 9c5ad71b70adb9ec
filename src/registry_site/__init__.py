"""A static registry of local-AI recipes. The command line and the JSON API are public; these modules are not."""
