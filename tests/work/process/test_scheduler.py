import math
import threading

import pytest

from sidecut.work.process.scheduler import Job, Scheduler
from tests.music import wait_until


@pytest.mark.parametrize(("patience", "order"), [(math.inf, ["long", "next"]), (0.1, ["next", "long"])])
def test_a_job_waits_for_another_until_its_patience_ends(library, patience, order):
    ended, may_end, polls = [], threading.Event(), []

    def long(_):
        may_end.wait()
        ended.append("long")

    jobs = {
        "long": Job(long, set()),
        "next": Job(
            lambda _: ended.append("next"),
            set(),
            waits_for=("long",),
            patience=lambda _: polls.append(1) or patience,
        ),
    }
    (scheduler := Scheduler(library.path, jobs, lambda *_: None)).start()
    wait_until(lambda: ended or len(polls) > 3)
    may_end.set()
    wait_until(lambda: len(ended) == 2)
    scheduler.stop()
    assert ended == order
