import re

from django import template
from django.utils.html import escape
from django.utils.safestring import mark_safe

register = template.Library()


@register.filter
def with_code(description: str) -> str:
    """OpenAPI's descriptions are Markdown, of which ours use only backticks."""
    return mark_safe(re.sub("`(.+?)`", r"<code>\1</code>", escape(description)))
