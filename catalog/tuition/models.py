from catalog.studio.models import new_token

__all__ = ["new_token"]
