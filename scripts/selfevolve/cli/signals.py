"""`signals`: what kind of feedback a message is."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..capture.signals import classify
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", help="a user's message")


def run(args: Namespace, workspace: Workspace) -> Reply:
    signal = classify(args.text)
    return Reply({"signal": signal}, [signal])
