from django import template

from market.contact.queries import waiting_enquiries

register = template.Library()


@register.simple_tag
def enquiry_count() -> int:
    return waiting_enquiries().count()
