"""A push service on loopback. It checks and decrypts each request by the RFCs, with code of its own."""

import json
import re
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decoded

CURVE = ec.SECP256R1()


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class Phone:
    """A browser's half of a subscription."""

    def __init__(self, endpoint):
        self.endpoint, self.key, self.auth = endpoint, ec.generate_private_key(CURVE), secrets.token_bytes(16)
        self.point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.fields = {"endpoint": endpoint, "p256dh": encoded(self.point), "auth": encoded(self.auth)}
        self.received = []

    @property
    def sentences(self):
        return [one.message["body"] for one in self.received]

    def decrypt(self, body):
        """RFC 8291, section 3.4, in one record of RFC 8188."""
        salt, senders_point, record = body[:16], body[21:86], body[86:]
        assert (body[20], len(body) <= 4096, int.from_bytes(body[16:20]) >= len(record)) == (65, True, True)
        shared = self.key.exchange(
            ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, senders_point)
        )
        secret = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.point + senders_point).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1].decode()


class Received(NamedTuple):
    message: dict
    ttl: int
    sites_key: str


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.setting = re.escape(self.origin)  # for PUSH_SERVICES
        self.phones, self.paths_asked = {}, []
        self.answers = []  # (status, headers) to give before it takes any more
        self.is_answering = threading.Event()
        self.is_answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_error):
        self.is_answering.set()
        self.shutdown()
        self.server_close()

    def new_phone(self):
        path = f"/{secrets.token_hex(8)}"
        self.phones[path] = Phone(self.origin + path)
        return self.phones[path]

    def verify(self, authorization):
        """RFC 8292. Returns the key that signed it."""
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", authorization).groups()
        signed, _, signature = token.rpartition(".")
        header, claims = (json.loads(decoded(part)) for part in signed.split("."))
        halves = (int.from_bytes(half) for half in (decoded(signature)[:32], decoded(signature)[32:]))
        signer = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decoded(key))
        signer.verify(encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256()))
        assert (header["alg"], claims["aud"], claims["sub"][:8]) == ("ES256", self.origin, "https://")
        assert 0 < claims["exp"] - time.time() <= 24 * 3600
        return key


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.paths_asked.append(self.path)
        service.is_answering.wait(60)
        status, headers = service.answers.pop(0) if service.answers else (201, {})
        if status == 201:
            assert (self.headers["Content-Encoding"], self.headers["Urgency"]) == ("aes128gcm", "high")
            phone, key = service.phones[self.path], service.verify(self.headers["Authorization"])
            phone.received.append(Received(json.loads(phone.decrypt(body)), int(self.headers["TTL"]), key))
        self.send_response(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_arguments):
        pass
