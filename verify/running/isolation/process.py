"""What the sessions so far have done to this process."""

from verify.running.workers.jobs import Spoiled

#: For whom they have made it unfit, as `Outcome.spoiled`.
spoiled: Spoiled = ""
