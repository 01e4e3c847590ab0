from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage

from .locks import folder_lock


class HashedOnceCollected(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Hashed, compressed files once `serve` has collected them, and plain names until then."""

    # Our modules import each other by relative paths, which must follow the hashed names.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((r'(?P<matched>"(?P<url>\.\.?/[\w/.-]+\.js)")', '"%(url)s"'),)),
    )
    max_post_process_passes = 15  # one for each level of imports

    def stored_name(self, name: str) -> str:
        return super().stored_name(name) if self.hashed_files else name


@folder_lock("collecting")
def collect_if_changed() -> None:
    # The first use of the storage reads its manifest, so that too must wait for the lock.
    if not isinstance(staticfiles_storage, HashedOnceCollected):
        return
    sources = sorted(
        storage.path(name) for finder in finders.get_finders() for name, storage in finder.list([])
    )
    fingerprint = sha256(b"".join(sha256(Path(source).read_bytes()).digest() for source in sources))
    stamp = Path(settings.STATIC_ROOT) / f"collected-{fingerprint.hexdigest()[:16]}"
    if not stamp.exists():
        unused = ["django_htmx/ext/*", "django_htmx/htm*-4*"]
        call_command("collectstatic", interactive=False, ignore_patterns=unused, verbosity=0)
        for older in stamp.parent.glob("collected-*"):
            older.unlink()
        stamp.touch()
