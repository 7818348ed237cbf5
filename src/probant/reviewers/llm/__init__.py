"""The LLM reviewer: a chat model reads a few claims at a time beside numbered evidence."""

from probant.reviewers.llm.reviewer import LlmReviewer

__all__ = ["LlmReviewer"]
