"""The hosted model's quota, its park and its return."""
