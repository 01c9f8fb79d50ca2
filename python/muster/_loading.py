"""Which policy file is being run, if any: one that starts a run itself would never stop."""

path: str | None = None
