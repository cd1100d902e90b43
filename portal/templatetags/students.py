from django import template
from django.template import RequestContext

from portal.accounts import ownership

register = template.Library()


@register.simple_tag(takes_context=True)
def student_url(context: RequestContext, name: str, *arguments: object) -> str:
    """As `url`, for a student's page or a piece's: on a pupil's pages it leads to the pupil's."""
    return ownership.student_url(context.request, name, *arguments)
