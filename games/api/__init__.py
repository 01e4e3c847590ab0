"""The API for programs. django-ninja is slow to import, so ``routes`` is loaded only when it is needed."""
