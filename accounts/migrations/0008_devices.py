import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_notices_about_groups_and_events"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="by",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("sanctioned", "Sanctioned"),
                    ("lifted", "Lifted"),
                    ("report_handled", "Report Handled"),
                    ("message_hidden", "Message Hidden"),
                    ("title_reset", "Title Reset"),
                    ("removed", "Removed"),
                    ("let_back_in", "Let Back In"),
                    ("seat_freed", "Seat Freed"),
                    ("game_started", "Game Started"),
                    ("missed_heat", "Missed Heat"),
                    ("table_opened", "Table Opened"),
                    ("asks_to_join", "Asks To Join"),
                    ("device_added", "Device Added"),
                    ("new_device", "New Device"),
                    ("vouched_for", "Vouched For"),
                    ("place_moved", "Place Moved"),
                    ("taken_back", "Taken Back"),
                    ("now_organiser", "Now Organiser"),
                    ("display_added", "Display Added"),
                    ("group_reset", "Group Reset"),
                ],
                max_length=14,
            ),
        ),
        migrations.CreateModel(
            name="Device",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=40)),
                ("used_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("code", models.CharField(max_length=9, null=True, unique=True)),
                ("code_ends_at", models.DateTimeField(null=True)),
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sessions.session"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="devices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
