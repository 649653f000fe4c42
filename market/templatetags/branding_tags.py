from django import template

from market.branding.queries import icon_url, picture_url

register = template.Library()
register.filter(icon_url)
register.filter(picture_url)
