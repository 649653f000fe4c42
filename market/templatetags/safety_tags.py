from django import template

from market.safety.cautions import caution_for

register = template.Library()
register.filter("caution", caution_for)
