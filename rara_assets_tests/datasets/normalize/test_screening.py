"""Secrets and files that are no documents. Every key is made here, and none is kept."""

import base64
import json
import random
import string
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat, pkcs12

from rara_assets.datasets.normalize import skip_reason, skip_reason_unread

RSA, EC, ED = (
    rsa.generate_private_key(65537, 2048),
    ec.generate_private_key(ec.SECP256R1()),
    ed25519.Ed25519PrivateKey.generate(),
)
NO_DOCUMENT = "not a document"
DRAW = random.Random(1)
PLAIN, LOCKED = forms.NoEncryption(), forms.BestAvailableEncryption(b"phrase")


def token(length, letters=string.ascii_letters + string.digits):
    return "".join(DRAW.choices(letters, k=length))


def pem(key, form=PrivateFormat.PKCS8, encryption=PLAIN):
    return key.private_bytes(Encoding.PEM, form, encryption).decode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def armored(label, body):
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
DAY = datetime(2026, 1, 1, tzinfo=UTC)
CERTIFICATE = x509.CertificateBuilder(NAME, NAME, EC.public_key(), 1, DAY, DAY).sign(EC, hashes.SHA256())
CERTIFICATE_PEM = CERTIFICATE.public_bytes(Encoding.PEM).decode()
KEY_ID = "AKIA" + token(16, string.ascii_uppercase)
LINES = "\n".join(token(64) for _ in range(6))
KUBE = "apiVersion: v1\nclusters:\n- name: k\nkind: Config\nusers:\n- name: a\n  user:\n    "

SECRETS = {
    "pkcs8": pem(RSA),
    "shortest": pem(ED),
    "traditional": pem(EC, PrivateFormat.TraditionalOpenSSL),
    "encrypted": pem(RSA, PrivateFormat.TraditionalOpenSSL, LOCKED),
    "openssh": pem(ED, PrivateFormat.OpenSSH),
    "after a certificate": CERTIFICATE_PEM + pem(EC),
    "pgp": armored("PGP PRIVATE KEY BLOCK", "Comment: made here\n\n" + LINES),
    "putty": f"PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n{token(48)}\n",
    "service account": json.dumps({"type": "service_account", "private_key": pem(RSA)}),
    "jwk": json.dumps({"kty": "OKP", "x": token(43), "d": token(43)}),
    "pasted": "Hello,\n\nhere it is:\n" + "".join(f"> {line}\n" for line in pem(ED).splitlines()),
    "in html": "<p>" + pem(EC).replace("\n", "<br>") + "</p>",
    "on one line": "KEY=" + pem(RSA).replace("\n", " "),
    "cut short": pem(RSA)[:900],
    "aws": f"[default]\naws_access_key_id = {KEY_ID}\naws_secret_access_key = {token(40)}\n",
    "aws secret alone": f"# mine\n[profile a]\naws_secret_access_key={token(40)}",
    "aws download": f"Access key ID,Secret access key\n{KEY_ID},{token(40)}\n",
    "netrc": "machine example.com login ann password hunter2\n",
    "netrc in lines": "machine example.com\n  login ann\n  password swordfish\n",
    "pgpass": "# host:port\ndb.example.com:5432:*:ann:hunter2\n",
    "npmrc": f"@a:registry=https://example.com/\n//example.com/:_authToken=npm_{token(36)}\n",
    "pypirc": f"[distutils]\nindex-servers =\n  pypi\n\n[pypi]\npassword = pypi-{token(60)}\n",
    "git": f"https://ann:{token(20)}@example.com\n",
    "docker": json.dumps({"auths": {"example.com": {"auth": encoded("ann:hunter2")}}}),
    "kube token": f"{KUBE}token: {token(50)}\n",
    "kube key": f"{KUBE}client-key-data: {encoded(pem(EC))}\n",
    "kube secret": f"apiVersion: v1\nkind: Secret\ndata:\n  db: {encoded('hunter2')}\n",
    "env": f'DEBUG=1\nexport STRIPE_SECRET_KEY="{token(30)}"  # live\n',
    "env url": "DATABASE_URL=postgres://ann:hunter2@db/app\n",
    "json login": json.dumps({"username": "svc", "password": "hunter2"}),
    "json key": json.dumps({"api_key": token(40)}),
    "rails": f"production:\n  secret_key_base: {token(64, '0123456789abcdef')}\n",
    "azure": json.dumps({"clientId": "1", "clientSecret": token(40)}),
    "terraform": json.dumps({"credentials": {"example.com": {"token": token(40)}}}),
    "lone token": f"ghp_{token(36)}\n",
    "browser": "name,url,username,password\na,https://a.example,ann,hunter2\n",
    "quoted browser": '"url","username","password","realm"\n"https://a.example","ann","hunter2",\n',
    "aws session": f"Access key ID,Secret access key\nASIA{KEY_ID[4:]},{token(40)}\n",
    "maven": '<?xml version="1.0"?>\n<settings><server><password>hunter2</password></server></settings>',
    "htpasswd": f"ann:$apr1${token(8)}${token(22)}\n",
}
DOCUMENTS = {
    "certificate": CERTIFICATE_PEM,
    "public key": RSA.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
    "ssh public key": ED.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode(),
    "pgp public key": armored("PGP PUBLIC KEY BLOCK", LINES),
    "mention": "A key begins with -----BEGIN PRIVATE KEY----- and a certificate so:\n" + CERTIFICATE_PEM,
    "elided key": armored("RSA PRIVATE KEY", token(64) + "\n..."),
    "crossed out key": armored("PRIVATE KEY", "\n".join(["X" * 64] * 9)),
    "named key": json.dumps({"private_key": armored("PRIVATE KEY", "YOUR_KEY_HERE")}),
    "aws manual": "# Keys\n\nWrite this file:\n\n```\n[default]\naws_access_key_id = AKIAIOSFODNN7EXAMPLE\n"
    f"aws_secret_access_key = {token(30)}EXAMPLEKEY\n```\n",
    "netrc manual": "Put a line in .netrc, such as\n\nmachine example.com login ann password hunter2\n",
    "env template": "API_KEY=your-api-key\nDB_PASSWORD=changeme\nTOKEN=\nSECRET=<secret>\nA_TOKEN=${TOKEN}\n"
    "URL=postgres://user:password@db/app\n",
    "plain env": "PORT=8080\nTOKEN_URL=https://example.com/token\nMAX_TOKEN=100000\n",
    "code": 'password = os.environ["PASSWORD"]\ntoken = settings.token\n',
    "translation": "login.password=Passwort\nreset.password=Enter your password\nko.password=비밀번호\n",
    "api sample": json.dumps({"SecretAccessKey": token(30) + "EXAMPLEKEY"}),
    "data": json.dumps({"next_token": token(30)}),
    "docker without logins": json.dumps({"auths": {"example.com": {}}, "credsStore": "desktop"}),
    "kube without logins": f"{KUBE}token: REDACTED\n",
    "log": "12:30:45:started:ok\n",
    "empty": "",
    "question": "# FAQ\n\nQ: Where do I get a login and password for the portal?\nA: Ask the help desk.\n",
    "chat": "Alice: my login and password stopped working\nBob: I will reset them\n",
    "mail": "From: it@example.com\nTo: a@example.com\nSubject: Hi\n\nYour login and password will follow.\n",
    "front matter": "---\ntitle: Signing in\nauthor: IT\n---\nEnter your login and password to continue.\n",
    "machine prose": "machine learning needs a login and password for the cluster\n",
    "method": "[server]\nport = 80\nauth = kerberos\nbackup_auth = scram-sha-256\n",
    "tokenizer": '[model]\nname = "x"\npad_token = "padding"\n',
    "variable": "HOST = 'a'\npassword = DB_PASSWORD\n",
    "labels": json.dumps({"username": "gebruiker", "password": "wachtwoord"}),
    "maven template": "<settings><password>${env.PASSWORD}</password></settings>",
    "empty export": "name,url,username,password\n",
}
SAVED_AS = {
    "utf-8": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_known_whatever_its_name_and_encoding(name):
    for saved_as, save in SAVED_AS.items():
        for key in ("notes.md", "file", "file.bak"):
            assert skip_reason(key, save(SECRETS[name]), None) == "secret", (saved_as, key)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_what_only_resembles_a_secret_is_a_document(name):
    for saved_as, save in SAVED_AS.items():
        for key in ("notes.md", "file", "file.pem"):
            assert skip_reason(key, save(DOCUMENTS[name]), None) is None, (saved_as, key)


def test_binary_keys_are_secrets_and_a_binary_certificate_is_not():
    keys = [key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, PLAIN) for key in (RSA, EC, ED)]
    keys += [key.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, PLAIN) for key in (RSA, EC)]
    keys.append(RSA.private_bytes(Encoding.DER, PrivateFormat.PKCS8, LOCKED))
    keys.append(pkcs12.serialize_key_and_certificates(b"a", EC, CERTIFICATE, None, LOCKED))
    assert [skip_reason("a.txt", key, None) for key in keys] == ["secret"] * len(keys)
    assert skip_reason("a.crt", CERTIFICATE.public_bytes(Encoding.DER), None) == NO_DOCUMENT


@pytest.mark.parametrize(
    ("key", "content", "media_type", "cause"),
    [
        ("a/logo.PNG", b"\x89PNG\0", None, NO_DOCUMENT),
        ("bin/tool", b"\x7fELF\x02\x01\x01\0", None, NO_DOCUMENT),
        ("clip.ts", b"G@\0\x10", None, NO_DOCUMENT),
        ("plan.dwg", b"AC1032\0", None, NO_DOCUMENT),
        ("app.ts", b"let a = 1", None, None),
        ("report.2024", b"<p>a", "text/html", None),
        ("damaged.pdf", b"\0\0\0", None, None),
        ("damaged.txt", b"\0\0\0", None, None),
        ("report", b"%PDF-1.7\0", None, None),
    ],
)
def test_only_a_format_that_is_not_read_is_no_document(key, content, media_type, cause):
    assert skip_reason(key, content, media_type) == cause


def test_a_name_is_enough_to_skip_a_video_but_not_a_key():
    assert skip_reason_unread("talk.MP4", 9) == skip_reason_unread("disk.img", 10**9) == NO_DOCUMENT
    assert skip_reason_unread("server.key", 9) is skip_reason_unread("book.pdf", 10**9) is None
