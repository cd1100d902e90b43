from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema

from inference.errors import UnusableInput
from portal.api import (
    boards,
    books,
    corrections,
    curricula,
    lessons,
    paths,
    pieces,
    pupils,
    recordings,
    repertoire,
    syllabuses,
    takes,
    tastes,
)
from portal.api.access import ANYONE, Token
from portal.rate_limits import telling_when_to_retry

OPEN_TO_ALL = ("/api/pieces", "/api/boards", "/api/books")
_CAUSE = {"type": "object", "required": ["detail"], "properties": {"detail": {}}}
_REFUSAL = {"description": "Refused", "content": {"application/json": {"schema": _CAUSE}}}


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._schema

    @cached_property
    def _schema(self) -> OpenAPISchema:
        """With what Ninja leaves out: the errors, and where a token is optional.

        It is kept, since it takes most of a second to make and anybody may ask for it.
        """
        schema = super().get_openapi_schema()
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["responses"]["4XX"] = _REFUSAL
                if path.startswith(OPEN_TO_ALL):
                    operation["security"] = [{}, *operation["security"]]
        return schema


api = Api(
    title="Gradus",
    version="1",
    description="Piano pieces, their levels, and what to play next.",
    auth=Token(),
)
api.add_router("/pieces", pieces.router, tags=["pieces"], auth=ANYONE)
api.add_router("/boards", boards.router, tags=["boards"], auth=ANYONE)
api.add_router("/boards", syllabuses.router, tags=["boards"], auth=ANYONE)
api.add_router("/books", books.router, tags=["books"], auth=ANYONE)
api.add_router("/recordings", recordings.router, tags=["recordings"])
api.add_router("/takes", takes.router, tags=["takes"])
api.add_router("/repertoire", repertoire.router, tags=["repertoire"])
api.add_router("/tastes", tastes.router, tags=["repertoire"])
api.add_router("/paths", paths.router, tags=["repertoire"])
api.add_router("/curricula", curricula.router, tags=["curricula"])
api.add_router("", lessons.router, tags=["lessons"])
api.add_router("/pupils", pupils.router, tags=["pupils"])
api.add_router("/corrections", corrections.router, tags=["corrections"])


@api.exception_handler(UnusableInput)
def refused(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    refusal = api.create_response(request, {"detail": str(error)}, status=400)
    return telling_when_to_retry(refusal, error)
