from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.text import words


class BlockedWordManager(models.Manager["BlockedWord"]):
    def found_in(self, *texts: str) -> bool:
        """Whether a listed word or phrase stands whole in a text, ignoring case and accents."""
        spaced = [f" {' '.join(words(text))} " for text in texts]
        listed = (" ".join(words(entry)) for entry in self.values_list("word", flat=True))
        return any(f" {entry} " in text for entry in listed if entry for text in spaced)


class BlockedWord(models.Model):
    word = models.CharField(_("word or phrase"), max_length=60, unique=True)

    objects: ClassVar[BlockedWordManager] = BlockedWordManager()

    class Meta:
        verbose_name = _("blocked word")
        verbose_name_plural = _("blocked words")

    def __str__(self) -> str:
        return self.word
