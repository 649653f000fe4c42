"""The hosted tier: any OpenAI-compatible service, asked first while its quota lasts."""
