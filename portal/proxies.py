from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def find_client_address(get_response: View) -> View:
    """Each proxy appends its caller's address. What stands before ours, the client made up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        chain = request.META.pop("HTTP_X_FORWARDED_FOR", "").replace(",", " ").split()
        if 0 < settings.GRADUS_PROXIES <= len(chain):
            request.META["REMOTE_ADDR"] = chain[-settings.GRADUS_PROXIES]
        return get_response(request)

    return middleware
