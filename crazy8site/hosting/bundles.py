"""A bundle is one file that stands for all of a page's style sheets.

Templates list ordinary source files inside ``{% bundle %}``. Collecting the static files writes a bundle for
each list that it finds in the templates, and from then on the tag links to that instead.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256

from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template import Context, Engine, Node, NodeList
from django.template.loader_tags import BLOCK_CONTEXT_KEY, BlockContext, BlockNode, ExtendsNode
from django.utils.html import format_html

from crazy8site.page_version import all_templates

LISTED_FILE = re.compile(r'<link\s+rel="stylesheet"\s+href="([^"]+)">')
CONTENT_HASH = re.compile(r"\.[0-9a-f]{12}(?=\.\w+$)")


@dataclass(frozen=True)
class Bundle:
    sources: tuple[str, ...]

    @classmethod
    def listed_in(cls, html: str) -> "Bundle":
        if other := LISTED_FILE.sub("", html).strip():
            raise ValueError(f"A bundle takes only plain style sheets, not: {other}")
        urls = LISTED_FILE.findall(html)
        return cls(tuple(CONTENT_HASH.sub("", url.removeprefix(settings.STATIC_URL)) for url in urls))

    @property
    def name(self) -> str:
        digest = sha256(" ".join(self.sources).encode()).hexdigest()[:8]
        return f"css/bundle-{digest}.css"  # beside its sources, so that their relative addresses hold

    @property
    def url(self) -> str | None:
        """None where the source files are served instead: in development, and until they are collected."""
        is_served = not settings.DEBUG and self.name in getattr(staticfiles_storage, "hashed_files", ())
        return staticfiles_storage.url(self.name) if is_served else None

    def text(self, read: Callable[[str], str]) -> str:
        return "\n".join(map(read, self.sources))


class BundleNode(Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> str:
        html = self.nodelist.render(context)
        bundle = Bundle.listed_in(html)
        return format_html('<link rel="stylesheet" href="{}">', url) if (url := bundle.url) else html


def all_bundles() -> set[Bundle]:
    return {bundle for name in all_templates() for bundle in bundles_of(name)}


def bundles_of(template_name: str) -> Iterator[Bundle]:
    """Renders the page's bundle tags and nothing else, with its blocks in place of those that it inherits."""
    template = Engine.get_default().get_template(template_name)
    context, blocks = Context(), BlockContext()
    with context.render_context.push_state(template), context.bind_template(template):
        context.render_context[BLOCK_CONTEXT_KEY] = blocks
        while True:
            nodes = template.nodelist.get_nodes_by_type(Node)
            blocks.add_blocks({node.name: node for node in nodes if isinstance(node, BlockNode)})
            extends = next((node for node in nodes if isinstance(node, ExtendsNode)), None)
            if not extends:
                break
            template = extends.get_parent(context)
        for node in nodes:
            if isinstance(node, BundleNode):
                yield Bundle.listed_in(node.nodelist.render(context))
