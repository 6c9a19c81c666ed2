import json
import time

import pytest

from verify.kernel.recheck import recheck
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort
from verify.records import CheckResult


@pytest.fixture
def settle():
    """Run a check. Its record must survive JSON, and a proof or refutation must pass the kernel again."""

    def settled(check, seed=0):
        result = run(check, Effort(seed, time.monotonic() + 60))
        stored = json.loads(json.dumps(result.to_json()))
        assert CheckResult.from_json(stored).verdict == result.verdict
        if result.verdict in ("proved", "refuted"):
            recheck(stored)
        return result

    return settled
