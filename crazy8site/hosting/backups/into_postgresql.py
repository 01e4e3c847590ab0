"""Copies every row of an SQLite database into PostgreSQL."""

from itertools import islice

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import CharField, Model
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan

_ROWS_AT_ONCE = 2000


@transaction.atomic
def replace_every_table(source: str) -> None:
    """Content types and permissions too, so that every key is kept. Foreign keys are checked at commit.

    `dumpdata` and `loaddata` would drop the microseconds from times, and hold the whole site in memory.
    """
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    _make_room_for_long_texts(models, source)
    for model in models:
        rows = model._base_manager.using(source).order_by().iterator(_ROWS_AT_ONCE)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            model._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _make_room_for_long_texts(models: list[type[Model]], source: str) -> None:
    """SQLite ignores a column's length. If it stored a longer text, PostgreSQL must ignore lengths too.

    That goes for every column, since the site copies texts: a group's name goes into reports and notices.
    """
    limited = [
        (model, field)
        for model in models
        for field in model._meta.local_fields
        if isinstance(field, CharField) and field.max_length
    ]
    if not any(
        model._base_manager.using(source).filter(GreaterThan(Length(field.name), field.max_length)).exists()
        for model, field in limited
    ):
        return
    with connection.cursor() as cursor:
        for model, field in limited:
            table, column = map(connection.ops.quote_name, (model._meta.db_table, field.column))
            cursor.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE varchar")
