from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_former_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="path",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="notice",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="sanction",
            name="former_display_name",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="display_key",
            field=models.TextField(db_index=True, default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="display_name",
            field=models.CharField(blank=True, max_length=30, verbose_name="name"),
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
                    ("seat_freed", "Seat Freed"),
                    ("seat_moved", "Seat Moved"),
                    ("game_started", "Game Started"),
                ],
                max_length=14,
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(max_length=30, unique=True, verbose_name="login name"),
        ),
    ]
