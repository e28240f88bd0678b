"""The audit: a round's faults, found by code, and by a model only where one is asked to read the tags."""

from debater.checks.audit.checks import Audit, advice, audit, audit_speech, report, unchecked

__all__ = ["Audit", "advice", "audit", "audit_speech", "report", "unchecked"]
