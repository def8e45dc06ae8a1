"""Runs the command that the environment variable ULPZERO names."""

import json
import os
import subprocess

import pytest


class Command:
    def __init__(self, path):
        self.path = path

    def __call__(self, *arguments, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run(
            [self.path, *map(str, arguments)], text=True, env=os.environ | (env or {}), **options
        )
        assert done.returncode == status, f"{done.stdout}\n{done.stderr}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def names(self, *arguments):
        return self(*arguments, "--list").stdout.split()


@pytest.fixture(scope="session")
def ulpzero():
    if "ULPZERO" not in os.environ:
        pytest.fail("Set ULPZERO to the path of the command, such as build/cpu/bin/ulpzero.")
    return Command(os.environ["ULPZERO"])


@pytest.fixture(scope="session")
def backend(ulpzero):
    return ulpzero.json("devices")["build"]["backend"]
