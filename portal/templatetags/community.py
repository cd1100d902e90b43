from django import template

from catalog.accounts.models import User
from catalog.pieces.history import describe
from catalog.review.overview import overview

register = template.Library()
register.filter("in_words", describe)
register.simple_tag(overview)


@register.filter
def has_news(user: object) -> bool:
    return isinstance(user, User) and user.corrections.filter(is_news=True).exists()
