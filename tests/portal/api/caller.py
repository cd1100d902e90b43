from django.test import Client

from catalog.accounts.tokens import issue_token


class Caller:
    """A program with a member's token."""

    def __init__(self, user):
        self.user, self.token = user, issue_token(user, "a test")
        self.client = Client(enforce_csrf_checks=True, HTTP_AUTHORIZATION=f"Bearer {self.token}")

    def __call__(self, method, path, body=None, status=200):
        send = getattr(self.client, method)
        answer = send(f"/api/{path}", body, content_type="application/json")
        assert answer.status_code == status, answer.text
        return answer.json() if answer.content else None
