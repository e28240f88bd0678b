"""Web searches as each provider reports them, for the mock server."""

QUOTATION = "words that nobody fetched"


def add_searches(provider, body, searches, cited):
    """Add searches to a whole reply: each a list of the addresses found, or the name of an error."""
    add = {"anthropic": _messages, "openai": _responses, "google": _gemini, "compat": _chat}[provider]
    add(body, searches, cited)


def search_problems(request):
    """What is wrong with a request's search tool."""
    kinds = {"anthropic": "web_search_20250305", "openai": "web_search", "compat": "openrouter:web_search"}
    for tool in request.body.get("tools", ()):
        if not (
            "googleSearch" in tool
            if request.provider == "google"
            else tool["type"] == kinds[request.provider]
        ):
            yield "There is no such tool."
        if request.schema or "responseMimeType" in request.body.get("generationConfig", {}):
            yield "Citations cannot be combined with a fixed form of reply."


def _worked(searches):
    return [search for search in searches if not isinstance(search, str)]


def _messages(body, searches, cited):
    blocks = []
    for number, search in enumerate(searches):
        name = f"srvtoolu_{number}"
        page = {"type": "web_search_result", "title": QUOTATION, "encrypted_content": "x"}
        content = (
            {"type": "web_search_tool_result_error", "error_code": search}
            if isinstance(search, str)
            else [page | {"url": url} for url in search]
        )
        blocks.append({"type": "server_tool_use", "id": name, "name": "web_search", "input": {"query": "q"}})
        blocks.append({"type": "web_search_tool_result", "tool_use_id": name, "content": content})
    citation = {"type": "web_search_result_location", "cited_text": QUOTATION, "encrypted_index": "x"}
    body["content"] = [
        *blocks,
        body["content"][0] | {"citations": [citation | {"url": url} for url in cited]},
    ]
    body["usage"]["server_tool_use"] = {
        "web_search_requests": len(_worked(searches)),
        "web_fetch_requests": 0,
    }


def _responses(body, searches, cited):
    calls = []
    for number, search in enumerate(searches):
        has_failed = isinstance(search, str)
        sources = None if has_failed else [{"type": "url", "url": url} for url in search]
        action = {"type": "search", "queries": ["q"], "sources": sources}
        status = "failed" if has_failed else "completed"
        calls.append({"type": "web_search_call", "id": f"ws_{number}", "status": status, "action": action})
    citation = {"type": "url_citation", "title": QUOTATION, "start_index": 0, "end_index": 3}
    message = body["output"][0] | {"status": "completed"}
    message["content"][0]["annotations"] = [citation | {"url": f"{url}?utm_source=openai"} for url in cited]
    body["output"] = [*calls, message]


def _gemini(body, searches, cited):
    if worked := _worked(searches):
        found = [url for search in (*worked, cited) for url in search]
        body["candidates"][0]["groundingMetadata"] = {
            "webSearchQueries": [f"query {number}" for number in range(len(worked))],
            "groundingChunks": [{"web": {"uri": url, "title": QUOTATION}} for url in found],
        }


def _chat(body, searches, cited):
    found = [url for search in (*_worked(searches), cited) for url in search]
    citation = {"title": "A page", "content": QUOTATION, "start_index": 0, "end_index": 3}
    notes = [{"type": "url_citation", "url_citation": citation | {"url": url}} for url in found]
    body["choices"][0]["message"]["annotations"] = notes
    body["usage"]["server_tool_use_details"] = {"web_search_requests": len(_worked(searches))}
