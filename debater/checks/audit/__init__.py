"""The audit: a round's faults, found by code with no provider."""

from debater.checks.audit.checks import Audit, audit, audit_speech, report

__all__ = ["Audit", "audit", "audit_speech", "report"]
