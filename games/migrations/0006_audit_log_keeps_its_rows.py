"""The audit log refuses DELETE, as it does UPDATE. A restore empties it in ways that fire no row trigger."""

from typing import Any

from django.db import migrations

CREATE = {
    "sqlite": "CREATE TRIGGER audit_log_keeps_its_rows BEFORE DELETE ON games_auditentry"
    " BEGIN SELECT RAISE(ABORT, 'the audit log cannot be edited'); END",
    "postgresql": "CREATE TRIGGER audit_log_keeps_its_rows BEFORE DELETE ON games_auditentry"
    " FOR EACH ROW EXECUTE FUNCTION refuse_audit_edit()",
}
DROP = {
    "sqlite": "DROP TRIGGER audit_log_keeps_its_rows",
    "postgresql": "DROP TRIGGER audit_log_keeps_its_rows ON games_auditentry",
}


def create(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(CREATE[schema_editor.connection.vendor])


def drop(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(DROP[schema_editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("games", "0005_fill_waiting_and_presence")]
    operations = [migrations.RunPython(create, drop)]
