"""Chat models, shared by the LLM reviewer and the agent."""

from pathlib import Path

from probant.errors import ProbantError
from probant.llm.chat import ChatModel
from probant.llm.deferring import deferred_or_not
from probant.llm.endpoint import PROVIDERS, Endpoint, find_endpoint
from probant.llm.recording import Recorder, Replay
from probant.llm.served import Api, ServedChat
from probant.messages import Message


def open_chat(
    spec: str, *, base_url: str | None = None, timeout: float | None = None, record: Path | None = None
) -> ChatModel:
    """The model named by `openai:MODEL`, `ollama:MODEL`, `anthropic:MODEL` or `replay:FILE`. Nothing is sent yet.

    No reply takes longer than `timeout` seconds, retries included. Replies are added to the file `record`.
    Raises ProbantError for a bad spec, address or recording, and ModelError for a missing key.
    """
    provider, _, model = (part.strip() for part in spec.partition(":"))
    provider = provider.lower()
    if not model or provider not in (*PROVIDERS, "replay"):
        raise ProbantError(Message("llm.bad_spec", spec=spec))
    if timeout is not None and not timeout > 0:
        raise ProbantError(Message("llm.bad_timeout", seconds=timeout))
    if provider == "replay":
        if record:
            raise ProbantError(Message("llm.record_replay", spec=spec))
        return Replay(Path(model).expanduser())
    endpoint = find_endpoint(provider, model, base_url)
    sdk = "anthropic" if provider == "anthropic" else "openai"
    api = deferred_or_not(lambda: _api(endpoint), sdk, f"probant.llm.{sdk}_api", "probant.llm.ollama_api")
    chat = ServedChat(endpoint, api, timeout)
    return Recorder(chat, record, endpoint.redact) if record else chat


def _api(endpoint: Endpoint) -> Api:
    # Each SDK takes up to a second to import, so only the one in use is.
    if endpoint.provider == "anthropic":
        from probant.llm.anthropic_api import AnthropicApi

        return AnthropicApi(endpoint)
    from probant.llm.ollama_api import OllamaApi
    from probant.llm.openai_api import OpenAiApi

    return OllamaApi(endpoint) if endpoint.provider == "ollama" else OpenAiApi(endpoint)
