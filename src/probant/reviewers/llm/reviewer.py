"""Claims to a chat model in batches, and its answers held to the evidence."""

import math
import threading
from collections.abc import Sequence
from functools import partial
from multiprocessing.pool import ThreadPool

from probant.judgement import Judgement
from probant.llm.chat import ChatError, ChatMessage, ChatModel, ContextFull, Reply
from probant.llm.tokens import estimate_tokens
from probant.messages import Message
from probant.results import Usage, Verdict
from probant.reviewers.llm.answers import Answer, read_answers
from probant.reviewers.llm.prompt import INSTRUCTIONS, Prompt, one_line
from probant.sources.retrieval import Search

DEFAULT_SECONDS = 30.0
DEFAULT_LOCAL_SECONDS = 300.0

_CLAIMS_A_CALL = 10
_PROMPT_TOKENS = 2700
_BUDGETS = (560, 400, 280, 200, 170, 140, 120, 100)
"""Words of evidence for each claim: the most that keeps the prompt within its tokens, and never under the last."""
_PROMPT_SHARE = 0.7
"""Of a model's context. The rest is for its answers."""
_CALLS_AT_ONCE = 4
# A local server queues what it cannot run, and the wait counts against the time-out.
_LOCAL_CALLS_AT_ONCE = 2
_LONGEST_REASON = 300
# An LLM gives no probability, and is wrong too often for 0 or 1.
_SUPPORT = {Verdict.SUPPORTED: 0.9, Verdict.UNSUPPORTED: 0.1, Verdict.CONTRADICTED: 0.05}


class LlmReviewer:
    """Safe to call from several threads. Each call to the model gets `seconds`, retries included."""

    def __init__(self, chat: ChatModel, seconds: float | None = None) -> None:
        self.chat = chat
        self.seconds = seconds or (DEFAULT_LOCAL_SECONDS if chat.local else DEFAULT_SECONDS)
        self._at_once = _LOCAL_CALLS_AT_ONCE if chat.local else _CALLS_AT_ONCE
        self._slots = threading.Semaphore(self._at_once)
        self._author = Message("llm_review.recorded") if chat.recorded else chat.name

    def review(self, searches: Sequence[Search]) -> tuple[list[Judgement], Usage]:
        """One judgement for each search, in order. Whatever goes wrong with a claim's answer leaves it unchecked."""
        if not searches:
            return [], Usage()
        batches = _split(searches, math.ceil(len(searches) / _CLAIMS_A_CALL))
        room = (self.chat.context_tokens or math.inf) * _PROMPT_SHARE
        replies: list[Reply | None] = []
        # Unlike an executor's, this pool's threads are not waited for, so Ctrl-C need not sit out a time-out.
        with ThreadPool(min(self._at_once, len(batches))) as pool:
            judged = pool.map(partial(self._review, room=room, replies=replies), batches, chunksize=1)
        spent = Usage(
            calls=len(replies),
            input_tokens=_total([reply.input_tokens if reply else None for reply in replies]),
            output_tokens=_total([reply.output_tokens if reply else None for reply in replies]),
        )
        return [judgement for batch in judged for judgement in batch], spent

    def _review(self, batch: Sequence[Search], room: float, replies: list[Reply | None]) -> list[Judgement]:
        """A batch that is too long for the model is halved: claims are never cut, nor left without evidence."""
        prompt = _fullest_prompt(batch, min(room, _PROMPT_TOKENS))
        if prompt.tokens <= room:
            try:
                return self._judge(prompt, self._ask(prompt, replies))
            except ContextFull:
                room = prompt.tokens - estimate_tokens(prompt.text) / 3
            except ChatError as error:
                return [_unchecked(s, Message("llm_review.llm_failed", error=error.message)) for s in batch]
            if len(batch) == 1:
                return self._review(batch, room, replies)
        if len(batch) == 1:
            return [_unchecked(batch[0], Message("llm_review.llm_too_long", author=self._author))]
        return [judgement for half in _split(batch, 2) for judgement in self._review(half, room, replies)]

    def _ask(self, prompt: Prompt, replies: list[Reply | None]) -> Reply:
        reply = None
        try:
            with self._slots:
                reply = self.chat.reply(INSTRUCTIONS, [ChatMessage("user", prompt.text)], seconds=self.seconds)
            return reply
        finally:
            replies.append(reply)

    def _judge(self, prompt: Prompt, reply: Reply) -> list[Judgement]:
        if reply.stop == "length":
            # Its whole lines are no safer: the part that was lost may have taken them back.
            return [_unchecked(s, Message("llm_review.llm_cut_off", author=self._author)) for s in prompt.searches]
        if reply.stop == "refused":
            return [_unchecked(s, Message("llm_review.llm_refused", author=self._author)) for s in prompt.searches]
        answers = read_answers(reply.text)
        return [self._judgement(prompt, s, answers.get(number, [])) for number, s in enumerate(prompt.searches, 1)]

    def _judgement(self, prompt: Prompt, search: Search, answers: list[Answer | None]) -> Judgement:
        author = self._author
        if not answers:
            return _unchecked(search, Message("llm_review.llm_missing", author=author))
        if len(answers) > 1:
            return _unchecked(search, Message("llm_review.llm_repeated", author=author))
        if (answer := answers[0]) is None:
            return _unchecked(search, Message("llm_review.llm_malformed", author=author))
        admissible = prompt.admissible(search)
        evidence = search.in_order(admissible[number] for number in answer.evidence if number in admissible)
        if answer.verdict is not Verdict.UNSUPPORTED and not 0 < len(evidence) == len(answer.evidence):
            return _unchecked(search, Message("llm_review.llm_no_evidence", author=author))
        said = one_line(answer.reason)
        said = said if len(said) <= _LONGEST_REASON else said[:_LONGEST_REASON] + "…"
        reason = Message(
            f"llm_review.llm_{answer.verdict}",
            author=author,
            why=Message("llm_review.quoted", reason=said) if said else "",
        )
        evidence = evidence or search.evidence()[:1]
        return Judgement(answer.verdict, reason, evidence, "llm", _SUPPORT[answer.verdict], search)


def _fullest_prompt(batch: Sequence[Search], tokens: float) -> Prompt:
    for budget in _BUDGETS:
        if (prompt := Prompt(batch, budget)).tokens <= tokens:
            break
    return prompt


def _split(searches: Sequence[Search], parts: int) -> list[Sequence[Search]]:
    """Evenly, and in order, since neighbouring claims tend to share their evidence."""
    return [searches[len(searches) * part // parts : len(searches) * (part + 1) // parts] for part in range(parts)]


def _unchecked(search: Search, reason: Message) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason, search.evidence()[:1], "llm", search=search)


def _total(counts: list[int | None]) -> int | None:
    return sum(filter(None, counts)) if counts and None not in counts else None
