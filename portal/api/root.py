from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from catalog.rate_limits import TooOften
from inference.errors import UnusableInput
from portal.api import boards, corrections, curricula, pieces, recordings, repertoire
from portal.api.access import ANYONE, Token

api = NinjaAPI(
    title="Gradus",
    version="1",
    description="Piano pieces, their levels, and what to play next.",
    auth=Token(),
)
api.add_router("/pieces", pieces.router, tags=["pieces"], auth=ANYONE)
api.add_router("/boards", boards.router, tags=["boards"], auth=ANYONE)
api.add_router("/recordings", recordings.router, tags=["recordings"])
api.add_router("/repertoire", repertoire.router, tags=["repertoire"])
api.add_router("/curricula", curricula.router, tags=["curricula"])
api.add_router("/corrections", corrections.router, tags=["corrections"])


@api.exception_handler(UnusableInput)
def refused(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=400)
    if isinstance(error, TooOften):
        response.status_code, response["Retry-After"] = 429, str(error.wait)
    return response
