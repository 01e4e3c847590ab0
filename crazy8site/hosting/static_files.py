from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.files.base import ContentFile
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage

from . import bundles
from .locks import folder_lock


class HashedOnceCollected(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Bundled, hashed and compressed files once `serve` has collected them, and plain names until then."""

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        """Writes the bundles first, so that they are hashed and compressed with everything else."""

        def read(name: str) -> str:
            storage, path = paths[name]
            return Path(storage.path(path)).read_text(encoding="utf-8")

        self.hashed_files: dict[str, str] = {}  # the last manifest may lack a file that a template now lists
        for bundle in bundles.all_bundles():
            self.delete(bundle.name)
            self.save(bundle.name, ContentFile(bundle.text(read).encode()))
            paths[bundle.name] = (self, bundle.name)
        yield from super().post_process(paths, **options)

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
    # Bundles also depend on the code that makes them, and on the templates, which the page version covers.
    sources.append(bundles.__file__)
    fingerprint = sha256(b"".join(sha256(Path(source).read_bytes()).digest() for source in sources))
    fingerprint.update(settings.PAGE_VERSION.encode())
    stamp = Path(settings.STATIC_ROOT) / f"collected-{fingerprint.hexdigest()[:16]}"
    if not stamp.exists():
        unused = ["django_htmx/ext/*", "django_htmx/htm*-4*"]
        call_command("collectstatic", interactive=False, ignore_patterns=unused, verbosity=0)
        for older in stamp.parent.glob("collected-*"):
            older.unlink()
        stamp.touch()
