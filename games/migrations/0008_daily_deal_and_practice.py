import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_uptime_and_analyses"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="kind",
            field=models.CharField(
                choices=[
                    ("regular", "Game"),
                    ("daily", "Daily deal"),
                    ("expert", "The expert’s game"),
                    ("practice", "Practice"),
                ],
                default="regular",
                max_length=8,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="move",
            name="by",
            field=models.CharField(
                choices=[
                    ("player", "the player"),
                    ("bot", "a bot"),
                    ("stand_in", "a bot standing in"),
                    ("timeout", "the timer"),
                    ("copied", "the original game"),
                ],
                max_length=8,
                verbose_name="made by",
            ),
        ),
        migrations.CreateModel(
            name="DailyDeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(unique=True)),
                ("par", models.PositiveSmallIntegerField()),
                (
                    "expert_game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="DailyTry",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="daily_try",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("on_the_day", models.BooleanField()),
                ("winning_turns", models.PositiveSmallIntegerField(null=True)),
                (
                    "deal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tries",
                        to="games.dailydeal",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
