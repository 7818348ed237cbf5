"""The LLM reviewer: a chat model reads a few claims at a time beside numbered evidence."""

from probant.reviewers.llm.reviewer import LlmReviewer, Spent

__all__ = ["LlmReviewer", "Spent"]
