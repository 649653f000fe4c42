from django import template
from django.db.models import QuerySet

from market.content.markdown import answer_html, page_html
from market.content.models import Page
from market.content.queries import published_pages

register = template.Library()
register.filter(answer_html)
register.filter(page_html)


@register.simple_tag(takes_context=True)
def footer_pages(context: template.Context) -> QuerySet[Page]:
    pages = published_pages(for_outsider=bool(context.get("is_outsider", True)))
    return pages.filter(in_footer=True).exclude(slug=Page.CONTACT).defer("body")
