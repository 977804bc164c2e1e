"""The self-signed certificate for https at home. Each phone warns about it once."""

import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from referee.store import data_folder

VALID_FOR = timedelta(days=825)
"""The longest validity that Apple's systems accept."""
RENEW_AFTER = timedelta(days=800)


def ensure_exists(data_dir: Path, address: str) -> Path:
    """Returns the PEM file of the key and certificate. It is reused, since a new one makes phones warn."""
    path = data_dir / data_folder.CERTIFICATE_FILE
    if not path.exists() or time.time() - path.stat().st_mtime > RENEW_AFTER.total_seconds():
        data_folder.write_atomically(path, _create_pem(address))
    return path


def _create_pem(address: str) -> bytes:
    from cryptography import x509  # Slow to import, and needed only on the first start.
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, valid_from = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Tonk Referee")])
    hosts = [x509.DNSName("localhost"), x509.IPAddress(ip_address(address))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(valid_from)
        .not_valid_after(valid_from + VALID_FOR)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
