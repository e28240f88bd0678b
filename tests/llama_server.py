"""llama.cpp's own server on the loopback address, as a user might run it, for tests."""

import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def llama_server(model_file, key, context_tokens):
    """Yield the address of a server for this GGUF file, which asks for `key`."""
    with subprocess.Popen(
        [sys.executable, "-P", __file__, str(model_file), key, str(context_tokens)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OMP_WAIT_POLICY": "PASSIVE"},
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), "llama.cpp did not start"
            yield f"{address}/v1"
        finally:
            process.kill()


if __name__ == "__main__":
    import xllamacpp

    settings = xllamacpp.CommonParams()
    settings.model.path, settings.api_keys, settings.n_ctx = sys.argv[1], [sys.argv[2]], int(sys.argv[3])
    settings.hostnames, settings.port = ["127.0.0.1"], 0
    settings.n_parallel = 1
    settings.verbosity = 1
    settings.sampling.seed = 1
    server = xllamacpp.Server(settings)
    print(server.listening_address, flush=True)
    sys.stdin.read()
