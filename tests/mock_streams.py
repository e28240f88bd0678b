"""A whole reply of the mock server, as the events in which its provider would stream it."""

import json


def streamed(request, body):
    events = {"openai": _responses, "anthropic": _messages, "google": _gemini, "compat": _chat}
    for event in events[request.provider](request, body):
        name = f"event: {event['type']}\n" if "type" in event else ""
        yield f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n"
    if request.provider == "compat":
        yield "data: [DONE]\n\n"


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if isinstance(text, str) else [text]


def _responses(_, body):
    yield {
        "type": "response.created",
        "response": body | {"status": "in_progress", "output": [], "usage": None},
    }
    for index, item in enumerate(body["output"]):
        yield {"type": "response.output_item.added", "output_index": index, "item": item | {"content": []}}
        for number, part in enumerate(item.get("content", ())):
            if "text" in part:
                place = {"output_index": index, "content_index": number, "item_id": "m", "logprobs": []}
                yield {"type": "response.content_part.added", **place, "part": part | {"text": ""}}
                for half in _halves(part["text"]):
                    yield {"type": "response.output_text.delta", **place, "delta": half}
    yield {"type": f"response.{body['status']}", "response": body}


def _messages(_, body):
    ending = {name: body.get(name) for name in ("stop_reason", "stop_details")}
    usage = dict(body.get("usage") or {})
    tools = {"server_tool_use": usage.pop("server_tool_use")} if "server_tool_use" in usage else {}
    start = body | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": start}
    yield {"type": "ping"}
    for index, block in enumerate(body["content"]):
        kind = block["type"]
        deltas = [{"type": "citations_delta", "citation": each} for each in block.get("citations", ())]
        if kind in block:
            deltas += [{"type": f"{kind}_delta", kind: half} for half in _halves(block[kind])]
            block = {"type": kind, kind: ""}
        elif kind == "server_tool_use":
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            block = block | {"input": {}}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": ending,
        "usage": {"output_tokens": usage.get("output_tokens")} | tools,
    }
    yield {"type": "message_stop"}


def _gemini(_, body):
    candidates = body.get("candidates", [])
    for part in (part for each in candidates for part in each["content"]["parts"]):
        for half in _halves(part["text"]):
            yield {"candidates": [{"content": {"role": "model", "parts": [part | {"text": half}]}}]}
    yield body | {"candidates": [each | {"content": {"role": "model", "parts": []}} for each in candidates]}


def _chat(request, body):
    chunk = body | {"object": "chat.completion.chunk", "usage": None}
    for choice in body["choices"]:
        for field, value in choice["message"].items():
            for half in [value] if field == "role" else _halves(value):
                yield chunk | {"choices": [{"index": 0, "delta": {field: half}, "finish_reason": None}]}
        yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if request.body.get("stream_options", {}).get("include_usage"):
        yield chunk | {"choices": [], "usage": body.get("usage")}
