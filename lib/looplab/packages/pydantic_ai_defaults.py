"""Turns off Pydantic AI's banner, which also asks its makers' server for the newest version."""

import pydantic_ai


def patch() -> None:
    pydantic_ai.BANNER_ENABLED = False
