"""The site's addresses, and one more that lets a test arrange a table from inside the server."""

import json

from django.conf import settings
from django.http import HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from crazy8site import urls
from games.models import Game
from games.play import opening
from games.review.web import result
from tests.support.seeded_deals import follow_seeds

follow_seeds(settings.DATA_DIR)
arranged = set()
if not settings.TIME_TO_READ["alone"]:  # every test's people are new, but few tests are about a first game
    opening.learners_among = lambda _people: []


@csrf_exempt
def arrange(request, slug):
    from tests.support.cast import arrange_table  # it imports pytest, which would slow every server's start

    arranged.add(slug)
    table = arrange_table(Game.objects.get(lobby__slug=slug), **json.loads(request.body))
    return HttpResponse(str(table.revision))


def story(request, slug):
    """An arranged game has none, since its log does not explain it."""
    return HttpResponse() if slug in arranged else result.story(request, slug)


urlpatterns = [
    path("table/<slug:slug>/story/", story),
    *urls.urlpatterns,
    path("arrange/<slug:slug>/", arrange),
]
handler500 = urls.handler500
