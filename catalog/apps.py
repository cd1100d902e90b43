from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Catalogue"

    def ready(self) -> None:
        import catalog.corrections.members  # it listens for changes to accounts
        import catalog.paths.changing  # it listens for marks
        import catalog.recordings.files  # this and the rest listen for deletions
        import catalog.recordings.uploads
        import catalog.takes.sending  # noqa: F401
