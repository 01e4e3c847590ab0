from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0013_fill_claims_and_removals")]

    operations = [
        migrations.RemoveField(
            model_name="entry",
            name="link_made_at",
        ),
        migrations.RemoveField(
            model_name="entry",
            name="link_token",
        ),
        migrations.RemoveField(
            model_name="entry",
            name="seen_at",
        ),
        migrations.RemoveField(
            model_name="groupmember",
            name="role_inherited",
        ),
        migrations.RemoveField(
            model_name="lobby",
            name="removed",
        ),
        migrations.RemoveField(
            model_name="playergroup",
            name="removed",
        ),
        migrations.RemoveField(
            model_name="season",
            name="left_before_end",
        ),
        migrations.DeleteModel(
            name="DeviceRequest",
        ),
        migrations.DeleteModel(
            name="SeatClaim",
        ),
        migrations.DeleteModel(
            name="SeatLink",
        ),
    ]
