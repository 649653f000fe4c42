from django.db.models import QuerySet

from market.contact.models import Enquiry


def waiting_enquiries() -> QuerySet[Enquiry]:
    return Enquiry.objects.filter(done_at=None).order_by("id")


def done_enquiries() -> QuerySet[Enquiry]:
    return Enquiry.objects.exclude(done_at=None).order_by("-done_at")
