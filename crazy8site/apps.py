from django.apps import AppConfig

from .translations import compile_catalogues


class SiteConfig(AppConfig):
    name = "crazy8site"

    def ready(self) -> None:
        compile_catalogues()
