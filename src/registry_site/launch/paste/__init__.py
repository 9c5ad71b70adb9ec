"""Reading shell text as people paste it. Nothing is ever run.

The text is freed of copying damage (damage.py), cut into statements (statements.py, words.py) and followed from top
to bottom (script.py) to the one server that it starts (servers.py), which becomes a launch (finishing.py).
"""
