"""Whether a call may run: rules, modes and a person's approval."""

from probant.agent.permissions.approval import Answer, Approver, Request
from probant.agent.permissions.decision import Decision, Reason
from probant.agent.permissions.policy import Policy

__all__ = ["Answer", "Approver", "Decision", "Policy", "Reason", "Request"]
