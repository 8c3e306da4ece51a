"""Something that can run the daily job."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from .plan import Plan

STAGE = "schedule"
CATCH_UP = "upkeep runs in the background when a session starts and it is overdue"


@dataclass(frozen=True)
class Job:
    at: str  # HH:MM
    argv: list[str]
    environment: dict[str, str]  # a scheduler reads no shell profile

    @property
    def hour(self) -> int:
        return int(self.at[:2])

    @property
    def minute(self) -> int:
        return int(self.at[3:])


class Scheduler(ABC):
    name: str  # kept in the install record
    absence = ""  # what to tell the user when another has to stand in

    @abstractmethod
    def is_available(self) -> bool: ...

    @abstractmethod
    def put(self, plan: Plan, job: Job) -> None:
        """Plan whatever makes this the one job of ours."""

    def has_taken_job(self, plan: Plan) -> bool:
        """Asked once the plan is carried out."""
        return True

    @abstractmethod
    def drop(self, plan: Plan) -> None:
        """Plan the removal of our job, if it is there."""

    @abstractmethod
    def runs(self, plan: Plan, job: Job) -> bool:
        """Whether the job is in place. Its environment is left aside, since that is what install's own shell saw."""
