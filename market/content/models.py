from django.db import models


class Policy(models.Model):
    """The operator's own words on a topic, in place of the default."""

    class Topic(models.TextChoices):
        PAYMENT = "payment", "Payment"
        DELIVERY = "delivery", "Pickup and delivery"
        RETURNS = "returns", "Returns"
        FEES = "fees", "Fees"
        HELP = "help", "Getting around"

    topic = models.CharField(max_length=12, choices=Topic, unique=True)
    text = models.TextField(max_length=2000)

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.get_topic_display()
