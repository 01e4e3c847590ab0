import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.models.lobby


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0011_runs_of_rematches"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(default=games.models.lobby.new_slug, max_length=16, unique=True)),
                ("digits", models.CharField(max_length=4, verbose_name="digits on their screen")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                ("confirmed_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "request to be vouched for",
                "verbose_name_plural": "requests to be vouched for",
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("was_organiser", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(null=True)),
                ("former_invite", models.TextField(blank=True)),
                ("former_code", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="display",
            name="display_shows_one_thing",
        ),
        migrations.AddField(
            model_name="entry",
            name="joined_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="season",
            name="champions",
            field=models.ManyToManyField(related_name="seasons_won", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="seat",
            name="joined_at",
            field=models.DateTimeField(null=True),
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
                    ("reset_group", "Reset the group’s name"),
                    ("reset_event", "Reset the event’s name"),
                    ("end_event", "End the event"),
                    ("close_lobby", "Close the lobby"),
                    ("end_game", "End the game"),
                    ("vouch", "Vouch for them"),
                ],
                max_length=11,
                verbose_name="action",
            ),
        ),
        migrations.AlterField(
            model_name="display",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.playergroup",
            ),
        ),
        migrations.AlterField(
            model_name="display",
            name="lobby",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.lobby",
            ),
        ),
        migrations.AlterField(
            model_name="display",
            name="tournament",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.tournament",
            ),
        ),
        migrations.AddConstraint(
            model_name="display",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group__isnull", False), ("lobby", None), ("tournament", None)),
                    models.Q(("group", None), ("lobby__isnull", False), ("tournament", None)),
                    models.Q(("group", None), ("lobby", None), ("tournament__isnull", False)),
                    _connector="OR",
                ),
                name="display_is_about_one_place",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="first_voucher",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.playergroup",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="lobby",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.lobby",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="newcomer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims_granted",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to=settings.AUTH_USER_MODEL,
                verbose_name="player",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="tournament",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.tournament",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.playergroup",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="lobby",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.lobby",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="seats",
            field=models.ManyToManyField(related_name="+", to="games.seat"),
        ),
        migrations.AddField(
            model_name="removal",
            name="tournament",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="games.tournament",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="removals",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="waiting_in",
            field=models.ManyToManyField(related_name="+", to="games.lobby"),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group__isnull", False), ("lobby", None), ("tournament", None)),
                    models.Q(("group", None), ("lobby__isnull", False), ("tournament", None)),
                    models.Q(("group", None), ("lobby", None), ("tournament__isnull", False)),
                    _connector="OR",
                ),
                name="claim_is_about_one_place",
            ),
        ),
        migrations.AddConstraint(
            model_name="removal",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("group__isnull", False), ("lobby", None), ("tournament", None)),
                    models.Q(("group", None), ("lobby__isnull", False), ("tournament", None)),
                    models.Q(("group", None), ("lobby", None), ("tournament__isnull", False)),
                    _connector="OR",
                ),
                name="removal_is_about_one_place",
            ),
        ),
    ]
