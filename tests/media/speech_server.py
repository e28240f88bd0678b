"""A loopback server with OpenAI's speech endpoint and Gemini's. It hums for as long as the words take."""

import base64
import io
import json
import threading
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np


def hum(seconds, rate=24_000):
    return (np.sin(np.arange(int(seconds * rate)) * 2 * np.pi * 220 / rate) * 9000).astype("<i2").tobytes()


def wav(samples, rate=24_000):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()


class SpeechServer(ThreadingHTTPServer):
    """`faults` says how the next requests fail: a status, or "short", "silent", "page", "recite", "drop".

    A fault may also be a status, a message and headers.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.requests, self.faults, self.formats = [], [], {"mp3", "wav"}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.voice = f"compat:hum@{self.url}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """Tests kill their clients."""


class _Connection(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if is_gemini := self.path.endswith(":generateContent"):
            chosen = json.dumps(body["generationConfig"]["speechConfig"]).split('"')[-2]
            text, voice = body["contents"][0]["parts"][0]["text"], chosen
        else:
            text, voice = body["input"], body["voice"]
        request = SimpleNamespace(path=self.path, headers=self.headers, body=body, text=text, voice=voice)
        self.server.requests.append(request)
        fault = self.server.faults.pop(0) if self.server.faults else None
        samples = hum(len(text.split()) * (0.02 if fault == "short" else 0.3))
        samples = bytes(len(samples)) if fault == "silent" else samples
        if fault == "drop":
            self.close_connection = True
        elif isinstance(fault, int):
            key = self.headers["authorization"] or self.headers["x-goog-api-key"]
            self._send(fault, {"error": {"code": fault, "message": f"No, {key}"}})
        elif isinstance(fault, tuple):
            self._send(fault[0], {"error": {"code": fault[0], "message": fault[1]}}, fault[2])
        elif fault == "page":
            self._send(200, b"<html>Please sign in</html>")
        elif is_gemini:
            is_old = "3.8" not in self.path
            kind, data = ("audio/L16;rate=24000", samples) if is_old else ("audio/wav", wav(samples))
            part = {"inlineData": {"mimeType": kind, "data": base64.b64encode(data).decode()}}
            stop = "RECITATION" if fault == "recite" else "STOP"
            self._send(200, {"candidates": [{"content": {"parts": [part]}, "finishReason": stop}]})
        elif len(text) > 4096 or body["response_format"] not in self.server.formats:
            self._send(400, {"error": {"message": "Bad input or response_format"}})
        else:
            self._send(200, wav(samples))

    def _send(self, status, content, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(data)))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
