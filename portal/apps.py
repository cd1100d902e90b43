from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        import portal.celery  # noqa: F401
        from portal.accounts.ownership import bring_belongings_along

        user_logged_in.connect(bring_belongings_along)
