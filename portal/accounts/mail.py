import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Signing up must not fail with the mail server: the account is made by then."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("Mail could not be sent. Check EMAIL_URL.")
            messages.error(
                self.request, "Gradus cannot send mail just now. Ask for it again later."
            )
            self.request.mail_failed = True

    def add_message(self, request: Any, level: int, *arguments: Any, **options: Any) -> None:
        """Or it would go on to say that the mail was sent."""
        if not vars(request).pop("mail_failed", False):
            super().add_message(request, level, *arguments, **options)
