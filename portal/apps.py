from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        import portal.celery  # noqa: F401
        from portal.accounts.ownership import bring_belongings_along
        from portal.accounts.signed_in import expire_open_forms
        from portal.boards.choice import bring_board_along
        from portal.lessons.secrecy import keep_secrets_out_of_logs

        keep_secrets_out_of_logs()
        user_logged_in.connect(bring_belongings_along)
        user_logged_in.connect(bring_board_along)
        user_logged_out.connect(expire_open_forms)
