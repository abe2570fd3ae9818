import asyncio
import sys

import pytest

from looplab.runtime.deadline import OutOfTime, deadline
from tests.looplab.endless import ENDLESS


@pytest.mark.parametrize("name", ENDLESS)
def test_endless_code_runs_out_of_time(lab, name):
    lab.names["deadline"] = deadline
    tracer = sys.gettrace()
    lab.run(ENDLESS[name])
    with pytest.raises(OutOfTime):
        lab.run("with deadline(0.03): await endless()")
    assert sys.gettrace() is tracer


def test_a_loop_in_the_block_itself_is_ended():
    with pytest.raises(OutOfTime), deadline(0.01):
        while True:
            pass


def test_only_the_timed_code_is_affected():
    async def bystander():
        for _ in range(10):
            await asyncio.sleep(0.005)
        return "unharmed"

    async def main():
        other = asyncio.create_task(bystander())
        with pytest.raises(OutOfTime), deadline(0.01):
            await asyncio.sleep(1000)
        assert asyncio.current_task().cancelling() == 0
        return await other

    assert asyncio.run(main()) == "unharmed"


def test_an_error_in_time_passes_through():
    with pytest.raises(KeyError), deadline(60):
        {}["missing"]
