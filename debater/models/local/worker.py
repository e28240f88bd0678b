"""The process that holds the embedded model: one line of JSON in, one line out.

It is a process of its own so that Ctrl-C need not wait for llama.cpp, and so that a crash there
(a damaged file, too little memory) becomes an error message. It ends when its input closes.
"""

import json
import os
import queue
import secrets
import sys
import threading

# Earlier prompts kept for reuse. With the weights and the context, the 1.7B model stays under 2.5 GB.
PROMPT_CACHE_MB = 512


def serve(path: str, context_tokens: int) -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="ascii", buffering=1)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    import xllamacpp

    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    settings = xllamacpp.CommonParams()
    settings.model.path = path
    settings.n_ctx = context_tokens
    settings.n_parallel = 1
    settings.cache_ram_mib = PROMPT_CACHE_MB
    settings.warmup = False
    settings.fit_params = False
    settings.verbosity = 1
    # Mapping the file would keep the weights in memory twice, since they are repacked for the CPU.
    settings.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # The library always listens on a loopback port. Nobody is told this password.
    settings.api_keys = [secrets.token_hex(32)]
    settings.ui = False
    if threads := os.environ.get("DEBATER_THREADS"):
        settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = int(threads)
    server = xllamacpp.Server(settings)
    while True:
        try:
            reply = server.handle_chat_completions(json.loads(requests.get()))
        except RuntimeError as error:
            reply = {"error": {"message": str(error)}}
        print(json.dumps(reply), file=replies)


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
