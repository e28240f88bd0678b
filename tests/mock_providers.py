"""One loopback server that speaks OpenAI Responses, Anthropic, Gemini and chat completions.

    with MockProviders(answer=lambda request: {"tag": "..."}) as mock:
        mock.use(monkeypatch)        # or pass mock.environment to a subprocess
        mock.faults = ["throttle"]   # the next requests fail like this; or set fault_rate or fault_for
        ...                          # call "openai:gpt-6.2-sol", or mock.compat()
        mock.addresses = ["https://example.org/a"]   # what a web search finds; or a function of the request
        mock.requests                # everything that it was sent

It streams when asked to, and rejects what the providers' documentation says that they reject.
"""

import json
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from debater.bench.random_answers import random_answer
from tests.mock_searches import add_searches, search_problems
from tests.mock_streams import streamed

KEYS = {"openai": "mock-openai-key", "anthropic": "mock-anthropic-key", "google": "mock-google-key"}
FAULTS = ("throttle", "error", "cut_off", "small_talk", "refusal", "drop")
"""What `fault_rate` draws from. `faults` also takes "fence", "hang", "garbage", "no_credit" and "too_long",
an error as a status, a message and headers, or a function from the request to a status, a body and headers.
A body that is an iterator is sent a piece at a time."""

_UNSUPPORTED = {
    "openai": {"oneOf", "allOf", "default", "prefixItems"},
    "anthropic": {"oneOf", "minimum", "maximum", "minLength", "maxLength", "maxItems", "prefixItems"},
    "google": {"const", "pattern", "default", "minLength", "maxLength"},
    "compat": set(),
}
_TOO_LONG = {
    "openai": "Your input exceeds the context window of this model.",
    "anthropic": "prompt is too long: 9000 tokens > 8000 maximum",
    "google": "The input token count (9000) exceeds the maximum number of tokens allowed (8000).",
    "compat": "This model's maximum context length is 8000 tokens.",
}


@dataclass
class Request:
    provider: str
    model: str
    system: str
    user: str
    schema: dict
    name: str
    """The schema's name, which only OpenAI and chat completions carry."""
    headers: dict
    body: dict
    fault: str | None = None


class MockProviders:
    """`answer(request)` returns a JSON value or its text; by default, a random one that fits."""

    def __init__(self, answer=None, *, faults=(), fault_rate=0.0, seed=0, delay=0.0):
        self.answer = answer or self._random
        self.addresses = []
        self.faults = list(faults)
        self.fault_rate = fault_rate
        self.fault_for = lambda request: None
        self.delay = delay
        self.retry_after = 0.01
        self.requests = []
        self.most_at_once = 0
        self._seed = seed
        self._rng = Random(seed)
        self._busy = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Connection)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        return {
            "OPENAI_API_KEY": KEYS["openai"],
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "ANTHROPIC_API_KEY": KEYS["anthropic"],
            "ANTHROPIC_BASE_URL": self.url,
            "GEMINI_API_KEY": KEYS["google"],
            "GOOGLE_GEMINI_BASE_URL": self.url,
        }

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)

    def compat(self, name="mock"):
        return f"compat:{name}@{self.url}/v1"

    def _random(self, request):
        return random_answer(request.schema, Random(f"{self._seed} {request.system} {request.user}"))

    def respond(self, request):
        """A status, a body and headers; or None to drop the connection."""
        with self._lock:
            self.requests.append(request)
            if rejection := _rejection(request):
                return rejection
            if self.faults:
                request.fault = self.faults.pop(0)
            elif self._rng.random() < self.fault_rate:
                request.fault = self._rng.choice(FAULTS)
            else:
                request.fault = self.fault_for(request)
            self._busy += 1
            self.most_at_once = max(self.most_at_once, self._busy)
        try:
            self._closing.wait(60 if request.fault == "hang" else self.delay)
            return self._serve(request)
        finally:
            with self._lock:
                self._busy -= 1

    def _serve(self, request):
        match request.fault:
            case "drop" | "hang":
                return None
            case (status, message, headers):
                return status, _error(request, status, "error", message)[1], headers
            case serve if callable(serve):
                return serve(request)
            case "garbage":
                return 200, "<html>Please sign in to this network.</html>", {}
            case "throttle":
                status, body, _ = _error(request, 429, "rate_limit_error", "Slow down.")
                if request.provider != "google":
                    return status, body, {"Retry-After": str(self.retry_after)}
                body["error"]["details"] = [{"retryDelay": f"{self.retry_after}s"}]
                return status, body, {}
            case "error":
                return _error(request, 529 if request.provider == "anthropic" else 503, "overloaded", "Busy.")
            case "no_credit":
                return _error(request, 429, "insufficient_quota", "You exceeded your current quota.")
            case "too_long":
                return _error(request, 400, "invalid_request_error", _TOO_LONG[request.provider])
            case "small_talk":
                return 200, reply_body(request, "Happy to help! What shall we debate?"), {}
            case "refusal":
                return 200, reply_body(request, ""), {}
        if request.body.get("tools"):
            return searched(self.addresses(request) if callable(self.addresses) else self.addresses)(request)
        answer = self.answer(request)
        text = answer if isinstance(answer, str) else json.dumps(answer)
        spoiled = {"cut_off": text[: len(text) // 2], "fence": f"Here it is:\n```json\n{text}\n```"}
        return 200, reply_body(request, spoiled.get(request.fault, text)), {}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["content-length"]))
        if len(sent) < int(self.headers["content-length"]):
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = _parse(self.path, headers, json.loads(sent))
        response = self.server.mock.respond(request) if request else (404, "404 page not found", {})
        if response is None:
            raise ConnectionError
        status, body, extra = response
        if request and request.body.get("stream") and isinstance(body, dict) and "error" not in body:
            body = streamed(request, body)
        if isinstance(body, Iterator):
            self._stream(status, body, extra)
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(data)), **extra}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, status, pieces, extra):
        self.send_response(status)
        headers = {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}
        for name, value in (headers | extra).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in pieces:
            data = piece.encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def _text(content):
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("content") or content.get("parts"))
    return content or ""


def _parse(path, headers, body):
    if path == "/v1/responses":
        provider, form = "openai", body.get("text", {}).get("format", {})
        system, user = ([m for m in body["input"] if m["role"] == role] for role in ("developer", "user"))
        system = body.get("instructions", system)
    elif path == "/v1/messages":
        provider, form = "anthropic", body.get("output_config", {}).get("format", {})
        system, user = body.get("system"), body["messages"]
    elif path == "/v1/chat/completions":
        provider, form = "compat", body.get("response_format", {}).get("json_schema", {})
        system, user = ([m for m in body["messages"] if m["role"] == role] for role in ("system", "user"))
    elif named := re.fullmatch(r"/v1beta/models/(.+):(generateContent|streamGenerateContent\?alt=sse)", path):
        provider, form = "google", {"schema": body["generationConfig"].get("responseJsonSchema")}
        system, user = body.get("systemInstruction"), body["contents"]
        body = body | {"model": named[1], "stream": named[2].startswith("stream")}
    else:
        return None
    name, schema = form.get("name", "reply"), form.get("schema") or {}
    return Request(provider, body["model"], _text(system), _text(user), schema, name, headers, body)


def _rejection(request):
    provider, headers, body = request.provider, request.headers, request.body
    key = headers.get("x-api-key") or headers.get("x-goog-api-key") or headers.get("authorization", "")[7:]
    if provider == "google" and key != KEYS[provider]:
        return _error(request, 400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")
    if provider in KEYS and key != KEYS[provider]:
        return _error(request, 401, "invalid_api_key", f"Incorrect API key provided: {key}.")
    if "no-such" in request.model:
        return _error(request, 404, "model_not_found", f"The model {request.model} does not exist.")
    problems = list(_schema_problems(provider, request.schema)) if request.schema else []
    problems += search_problems(request)
    if request.schema.get("type", "object") != "object":
        problems.append("The schema's root must be an object.")
    if json.dumps(body).count('"cache_control": {') > 4:
        problems.append("A request may have at most 4 cache breakpoints.")
    if provider == "anthropic" and not all(block["text"].strip() for block in body["messages"][0]["content"]):
        problems.append("Text blocks must hold more than white space.")
    if provider in ("openai", "anthropic") and body.keys() & {"temperature", "top_p"}:
        problems.append("This model does not take temperature or top_p.")
    if provider == "openai" and not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", request.name):
        problems.append("Invalid text.format.name.")
    if provider == "anthropic" and not (request.user and "max_tokens" in body):
        problems.append("A message and max_tokens are required.")
    if provider == "anthropic" and isinstance(body.get("system"), list) and not request.system:
        problems.append("Text blocks must not be empty.")
    return _error(request, 400, "invalid_request_error", problems[0]) if problems else None


def _schema_problems(provider, node):
    for word in node:
        if word in _UNSUPPORTED[provider] or word.startswith("x-"):
            yield f"The schema keyword {word} is not supported."
    if not node.keys() & {"type", "anyOf", "$ref"} or node.get("enum") == []:
        yield "Each schema needs a type, and an enum needs a value."
    if "$ref" in node and len(node) > 1:
        yield "$ref cannot have other keywords."
    if node.get("type") == "object" and provider in ("openai", "anthropic"):
        if node.get("additionalProperties") is not False:
            yield "additionalProperties must be false."
        if provider == "openai" and set(node.get("required", ())) != set(node.get("properties", ())):
            yield "Every property must be required."
    inside = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), *node.get("anyOf", ())]
    for part in inside + ([node["items"]] if "items" in node else []):
        yield from _schema_problems(provider, part)


def _error(request, status, code, message):
    if request.provider == "google":
        return status, {"error": {"code": status, "status": code, "message": message}}, {}
    return status, {"type": "error", "error": {"type": code, "code": code, "message": message}}, {}


def reply_body(request, text):
    """Every reply reports its prompt's characters over four, of which the system prompt's were cached."""
    cached, written = len(request.system) // 4, len(text) // 4 + 1
    read = cached + len(request.user) // 4 + 1
    ending = {"cut_off": 1, "refusal": 2}.get(request.fault, 0)
    common = {"id": "mock-1", "model": request.model}
    if request.provider == "openai":
        is_implicit = "prompt_cache_options" not in request.body
        parts = request.body["input"][-1]["content"]
        marked = _text([part for part in parts if is_implicit or "prompt_cache_breakpoint" in part])
        written_to_cache = len(marked) // 4 if read >= 1024 else 0
        part = {"type": "output_text", "text": text, "annotations": []}
        content = [{"type": "refusal", "refusal": "I can't help with that."} if ending == 2 else part]
        return common | {
            "object": "response",
            "created_at": time.time(),
            "status": ("completed", "incomplete", "completed")[ending],
            "output": [{"type": "message", "id": "m", "role": "assistant", "content": content}],
            "usage": {
                "input_tokens": read,
                "output_tokens": written,
                "total_tokens": read + written,
                "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": written_to_cache},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }
    if request.provider == "anthropic":
        return common | {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": text}] if text else [],
            "stop_reason": ("end_turn", "max_tokens", "refusal")[ending],
            "usage": {
                "input_tokens": read - cached,
                "output_tokens": written,
                "cache_read_input_tokens": cached,
            },
        }
    if request.provider == "google":
        content = {"role": "model", "parts": [{"text": text}]}
        return {
            "candidates": [
                {"content": content, "finishReason": ("STOP", "MAX_TOKENS", "RECITATION")[ending]}
            ],
            "usageMetadata": {
                "promptTokenCount": read,
                "cachedContentTokenCount": cached,
                "candidatesTokenCount": written - 1,
                "thoughtsTokenCount": 1,
            },
        }
    message = {"role": "assistant", "content": text or None}
    return common | {
        "object": "chat.completion",
        "created": 0,
        "choices": [
            {"index": 0, "message": message, "finish_reason": ("stop", "length", "content_filter")[ending]}
        ],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": cached},
        },
    }


def edited(edit, text='{"tag": "Buses work"}'):
    """A fault: the usual reply with this text, after `edit` has changed its body in place."""

    def serve(request):
        edit(body := reply_body(request, text))
        return 200, body, {}

    return serve


def searched(*searches, cited=(), edit=lambda body: None):
    """A fault: a reply with these web searches, each a list of addresses or the name of an error."""

    def serve(request):
        body = reply_body(request, 'One page says "words that nobody fetched". See https://unfound.test/a.')
        add_searches(request.provider, body, searches, cited)
        edit(body)
        return 200, body, {}

    return serve


def refusal(category):
    """A fault: Anthropic's refusal under a named category."""
    details = {"type": "refusal", "category": category, "explanation": "This topic is restricted."}
    return edited(lambda body: body.update(stop_reason="refusal", stop_details=details), "")
