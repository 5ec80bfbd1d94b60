"""The digest that names contents: in addresses, in readers' stored answers and in the cache."""

import hashlib
from collections.abc import Mapping


def digest(*parts: bytes | str) -> str:
    """Return 16 hexadecimal digits. Stored answers and links to headings hold them, so the recipe must never change."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.encode(errors="surrogatepass") if isinstance(part, str) else part).digest())
    return total.hexdigest()[:16]


def digest_files(files: Mapping[str, bytes]) -> str:
    return digest(*(part for name in sorted(files) for part in (name, files[name])))
