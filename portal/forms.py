from django.forms import BoundField
from django.forms.renderers import TemplatesSetting


class PlainLabel(BoundField):
    def label_tag(self, contents=None, attrs=None, label_suffix=None, tag=None):  # type: ignore[no-untyped-def]
        return super().label_tag(contents, attrs, "", tag)


class Renderer(TemplatesSetting):
    """Labels stand above their fields, so they take no colon."""

    bound_field_class = PlainLabel
