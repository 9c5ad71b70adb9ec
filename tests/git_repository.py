"""Real git, with none of the machine's own settings."""

import os
import subprocess

GIT_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.org" for who in ("AUTHOR", "COMMITTER")},
}


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.git("init", "--initial-branch", "main")

    def git(self, *args):
        environment = {"PATH": os.environ["PATH"], **GIT_SETTINGS}
        done = subprocess.run(
            ["git", *map(str, args)], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "A change")
        return self
