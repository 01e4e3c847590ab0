from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models import Notice, User

from .group import PlayerGroup
from .lobby import SLUG_LENGTH, new_slug
from .scheduled import NoticeKinds, Scheduled

NIGHT_LASTS = timedelta(hours=2)


class GameNightQuerySet(models.QuerySet["GameNight"]):
    def under_way(self) -> Self:
        now = timezone.now()
        return self.filter(is_cancelled=False, starts_at__range=(now - NIGHT_LASTS, now))


class GameNight(Scheduled):
    """An evening at which a group means to play. It has ended once its table opens, or it is cancelled."""

    NOTICES = NoticeKinds(Notice.Kind.NIGHT_MOVED, Notice.Kind.NIGHT_CANCELLED, Notice.Kind.NIGHT_SOON)

    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="nights")
    series = models.CharField(max_length=SLUG_LENGTH, default=new_slug)  # the same from week to week
    proposed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    is_cancelled = models.BooleanField(default=False)
    is_announced = models.BooleanField(default=True)  # the members have been asked whether they are coming

    objects = GameNightQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["starts_at"]

    def __str__(self) -> str:
        return str(self.group)

    def get_absolute_url(self) -> str:
        return f"{PlayerGroup(pk=self.group_id).get_absolute_url()}#night-{self.pk}"

    def people_coming(self) -> set[int]:
        return set(self.answers.filter(is_coming=True).values_list("member__user", flat=True))

    def notice_fields(self) -> dict[str, str | int | None]:
        return {"subject": self.group.name, "group_id": self.group_id}


class NightAnswerQuerySet(models.QuerySet["NightAnswer"]):
    def about_now(self, group_id: int) -> Self:
        """To the night that this group is having, or is about to."""
        now = timezone.now()
        return self.filter(
            night__group=group_id,
            night__is_cancelled=False,
            night__starts_at__range=(now - NIGHT_LASTS, now + NIGHT_LASTS),
        )


class NightAnswer(models.Model):
    night = models.ForeignKey(GameNight, models.CASCADE, related_name="answers", db_index=False)
    member = models.ForeignKey("GroupMember", models.CASCADE, related_name="night_answers")
    is_coming = models.BooleanField()

    objects = NightAnswerQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["night", "member"], name="one_answer_a_night")]

    def __str__(self) -> str:
        return str(self.member)
