"""The API's page, written from its OpenAPI schema."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    from .routes import schema

    spec = schema(request)
    operations = [
        {
            "address": f"{method.upper()} {address}",
            "description": operation["description"],
            "needs_token": "security" in operation,
            "takes": _type_of_body(operation.get("requestBody", {})),
            "gives": _type_of_body(operation["responses"][200]),
        }
        for address, methods in spec["paths"].items()
        for method, operation in methods.items()
    ]
    types = {
        name: [
            (key, _type_of(field), field.get("description", "")) for key, field in one["properties"].items()
        ]
        for name, one in sorted(spec["components"]["schemas"].items())
    }
    return render(request, "games/api.html", {"operations": operations, "types": types})


def _type_of_body(body: dict[str, Any]) -> str:
    return " ".join(_type_of(one["schema"]) if one else kind for kind, one in body.get("content", {}).items())


def _type_of(field: dict[str, Any]) -> str:
    if "items" in field:
        return f"[{_type_of(field['items'])}]"
    choices = field.get("enum") or list(map(_type_of, field.get("anyOf", ())))
    return " | ".join(choices) or str(field.get("$ref") or field["type"]).rpartition("/")[2]
