"""The certificate and the codes of `--lan`, in a folder that only its owner can read."""

import datetime
import getpass
import re
import ssl
import subprocess
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from airglyph_capture.atomic import write_atomically
from airglyph_capture.format_version import newer_format
from airglyph_protocol.errors import InputError
from airglyph_protocol.fields import Role
from airglyph_protocol.joining import ALPHABET, SECRET_LENGTHS, JoinLink, fingerprint, make_code, new_secret

FOLDER_NAME = "access"
FORMAT_VERSION = 1
_VALID_DAYS = 20 * 365
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


class _Versioned(Struct):
    version: int


class _Secrets(_Versioned):
    student: Annotated[str, Meta(pattern=f"^[{ALPHABET}]{{{SECRET_LENGTHS['student']}}}$")]
    teacher: Annotated[str, Meta(pattern=f"^[{ALPHABET}]{{{SECRET_LENGTHS['teacher']}}}$")]


class Credentials:
    """Those of a data folder, made on first use. `pin` is the certificate's fingerprint."""

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / FOLDER_NAME
        self._certificate = self.folder / "certificate.pem"
        self._codes = self.folder / "codes.json"
        self._ports = self.folder / "ports.txt"
        data_dir.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        _keep_to_owner(self.folder)
        if not self._certificate.exists():
            _write_privately(self._certificate, _new_certificate())
        if not self._codes.exists():
            self.renew_codes()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.minimum_version = ssl.TLSVersion.TLSv1_2
        self.tls.options |= ssl.OP_NO_RENEGOTIATION
        try:
            self.tls.load_cert_chain(self._certificate, password=b"")
            pem = _CERTIFICATE.findall(self._certificate.read_text("latin-1"))[0]
            self.pin = fingerprint(ssl.PEM_cert_to_DER_cert(pem))
        except (ssl.SSLError, IndexError):
            problem = "this is no certificate with its key; delete it to have one made, with other codes"
            raise InputError(problem).at(str(self._certificate)) from None

    def codes(self) -> dict[Role, str]:
        """As they are on disk now. No error quotes the file."""
        try:
            text = self._codes.read_text("utf-8-sig")
            if (version := msgspec.json.decode(text, type=_Versioned).version) > FORMAT_VERSION:
                raise InputError(newer_format(version, FORMAT_VERSION)).at(str(self._codes))
            secrets = msgspec.json.decode(text, type=_Secrets)
        except (msgspec.DecodeError, UnicodeError):
            problem = "the codes are damaged; delete this file to have new ones made"
            raise InputError(problem).at(str(self._codes)) from None
        return {role: make_code(getattr(secrets, role), self.pin) for role in SECRET_LENGTHS}

    def renew_codes(self) -> None:
        secrets = _Secrets(FORMAT_VERSION, new_secret("student"), new_secret("teacher"))
        _write_privately(self._codes, msgspec.json.encode(secrets))

    def note_ports(self, port: int, web_port: int) -> None:
        _write_privately(self._ports, b"%d %d" % (port, web_port))

    def last_ports(self) -> tuple[int, int] | None:
        """The ZMTP port and the web port of the server that was last started with these credentials."""
        found = self._ports.exists() and re.fullmatch(rb"(\d{1,5}) (\d{1,5})", self._ports.read_bytes())
        return (int(found[1]), int(found[2])) if found else None

    def link(self, role: Role, host: str, port: int, web_port: int) -> JoinLink:
        return JoinLink(host, web_port, port, self.codes()[role], self.pin)


def as_teacher(address: str, data_dir: Path) -> str:
    """What a client on this machine connects to, given the `Ports.address` of the data folder's server."""
    parts = urlsplit(address)
    if parts.scheme != "tls" or not parts.hostname or not parts.port:
        return address
    return Credentials(data_dir).link("teacher", parts.hostname, parts.port, parts.port).url()


def _keep_to_owner(folder: Path) -> None:
    """Also repairs a folder that was copied from elsewhere."""
    if sys.platform == "win32":
        command = ["icacls", str(folder), "/inheritance:r", "/grant:r", f"{getpass.getuser()}:(OI)(CI)F"]
        if subprocess.run(command, capture_output=True).returncode:
            raise InputError(f"{folder} could not be made private; choose another --data-dir")
    else:
        folder.chmod(0o700)
        for path in folder.iterdir():
            path.chmod(0o600)


def _write_privately(path: Path, content: bytes) -> None:
    with write_atomically(path) as file:
        Path(file.name).chmod(0o600)
        file.write(content)


def _new_certificate() -> bytes:
    """A P-256 key and its self-signed certificate, as PEM. Clients pin it, so it names no address."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Airglyph")])
    start = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=2)  # for clocks that are behind
    end = start + datetime.timedelta(days=_VALID_DAYS)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, end)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return private + certificate.public_bytes(Encoding.PEM)
