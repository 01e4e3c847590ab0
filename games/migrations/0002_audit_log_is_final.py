from typing import Any

from django.db import migrations

# SQLite drops a table's triggers when a migration rebuilds it, so such a migration must make this again.
CREATE = {
    "sqlite": [
        "CREATE TRIGGER audit_log_is_final BEFORE UPDATE ON games_auditentry"
        " BEGIN SELECT RAISE(ABORT, 'the audit log cannot be edited'); END"
    ],
    "postgresql": [
        "CREATE FUNCTION refuse_audit_edit() RETURNS trigger LANGUAGE plpgsql AS"
        " $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'the audit log cannot be edited'; END $$",
        "CREATE TRIGGER audit_log_is_final BEFORE UPDATE ON games_auditentry"
        " FOR EACH ROW EXECUTE FUNCTION refuse_audit_edit()",
    ],
}
DROP = {"sqlite": "DROP TRIGGER audit_log_is_final", "postgresql": "DROP FUNCTION refuse_audit_edit CASCADE"}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(DROP[schema_editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
