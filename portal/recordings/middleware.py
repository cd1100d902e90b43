from django.http import HttpRequest, HttpResponse

from inference import limits
from inference.errors import UnusableInput
from portal.proxies import View
from portal.recordings.views import refusal

FORM_OVERHEAD = 10_000


def refuse_oversized_uploads(get_response: View) -> View:
    """By the declared length, before the CSRF check would read the whole body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.headers.get("Content-Length", "")
        if declared.isdecimal() and int(declared) > FORM_OVERHEAD:
            try:
                limits.check_size(int(declared) - FORM_OVERHEAD, notation=False)
            except UnusableInput as error:
                return refusal(request, str(error), status=413)
        return get_response(request)

    return middleware
