import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_name_the_fields"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SeatClaim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lobby",
            name="anyone_may_start",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="lobby",
            name="is_quick",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="lobby",
            name="last_change",
            field=models.CharField(
                blank=True, choices=[("host", "Host"), ("options", "Options")], max_length=7
            ),
        ),
        migrations.AddField(
            model_name="lobby",
            name="starts_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="lobby",
            name="title_author",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="away",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="joined_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="member",
            name="position",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="report",
            name="title",
            field=models.CharField(blank=True, max_length=40, verbose_name="title"),
        ),
        migrations.AddField(
            model_name="seat",
            name="away_since",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="seat",
            name="declined_rematch",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="seen_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("dismiss", "Dismiss the reports"),
                    ("hide", "Hide the message"),
                    ("warn", "Warn"),
                    ("mute", "Mute the player"),
                    ("ban", "Ban the player"),
                    ("rename", "Reset the name"),
                    ("lift", "Lift the sanctions"),
                    ("reset_title", "Reset the title"),
                    ("close_lobby", "Close the lobby"),
                    ("end_game", "End the game"),
                ],
                max_length=11,
                verbose_name="action",
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="about",
            field=models.CharField(
                choices=[
                    ("message", "A message"),
                    ("name", "Their name"),
                    ("title", "The table’s title"),
                    ("conduct", "Their conduct"),
                ],
                max_length=7,
                verbose_name="about",
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="accused_name",
            field=models.CharField(max_length=63, verbose_name="player"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("away_since", 0), ("place", None), ("user__isnull", False)),
                fields=["seen_at"],
                name="seat_not_away",
            ),
        ),
        migrations.AddField(
            model_name="seatclaim",
            name="seat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="games.seat"
            ),
        ),
        migrations.AddField(
            model_name="seatclaim",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="seat_claims",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
