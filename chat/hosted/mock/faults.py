"""The faults that the mock can play, by name. Imports no Django."""

from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime

from chat.hosted.mock import shapes
from chat.hosted.mock_replies import (
    MockReply,
    actions,
    completion,
    error,
    quota_spent,
    spent_headers,
)

FAULTS: dict[str, shapes.Fault] = {
    "daily-quota": lambda call: quota_spent(50, call.day_ends),
    "daily-quota-high-balance": error(429, f"{shapes.DAILY}-high-balance"),
    "daily-quota-unmarked": lambda call: error(
        429, "Rate limit exceeded", headers=spent_headers(call.after(7200))
    ),
    "daily-quota-reset-in-body": lambda call: error(
        429, shapes.DAILY, metadata={"headers": spent_headers(call.after(7200))}
    ),
    "daily-quota-reset-in-seconds": lambda call: error(
        429, shapes.DAILY, headers=spent_headers(call.after(7200), unit=1)
    ),
    "daily-quota-absurd-reset": lambda call: error(
        429, shapes.DAILY, headers=spent_headers(call.now + timedelta(days=400))
    ),
    "daily-quota-in-200": lambda call: MockReply(quota_spent(50, call.day_ends).body),
    "minute-limit": shapes.per_minute,
    "upstream-limit": error(
        429, "Provider returned error", metadata={"provider_name": "Mock", "raw": shapes.DAILY}
    ),
    "upstream-capacity": lambda call: shapes.unavailable(
        429, "capacity_exhausted", "No capacity", retry_after=call.wait(15)
    ),
    "no-credit": error(402, "Insufficient credits"),
    "cap-too-dear": error(402, "This request requires more credits, or fewer max_tokens."),
    "in-flight-budget": lambda call: replace(
        shapes.limited_by(402, "Too much is in flight", "openrouter_in_flight_budget"),
        headers=shapes.retry_header(call.wait(5)),
    ),
    "bad-key": lambda call: error(401, f"Incorrect API key provided: {call.key}"),
    "moderation": shapes.moderation,
    "guardrail": error(403, "Request blocked", metadata={"patterns": ["ignore all previous"]}),
    "content-policy": error(400, "No", metadata={"error_type": "content_policy_violation"}),
    "refusal": error(400, "No", metadata={"error_type": "refusal"}),
    "region": shapes.unavailable(403, "region_restricted", "Not available in your region"),
    "key-limit": shapes.budget("openrouter_key_limit"),
    "key-limit-unmarked": error(403, "Key limit exceeded (total limit)."),
    "guardrail-budget": shapes.budget("openrouter_guardrail_budget"),
    "workspace-budget": shapes.budget("openrouter_workspace_budget"),
    **{f"http-{status}": error(status, "It failed") for status in (408, 500, 502, 503, 504)},
    "no-provider": lambda call: error(
        503, "No provider", headers=shapes.retry_header(call.wait(45))
    ),
    "retry-at-date": lambda call: error(
        503, "No provider", headers={"Retry-After": format_datetime(call.after(120), usegmt=True)}
    ),
    "model-not-found": shapes.unavailable(400, "model_not_found", "Unknown model"),
    **{
        code.replace("_", "-"): shapes.unavailable(404, code, "This model cannot be used")
        for code in (
            "no_endpoints",
            "model_deprecated",
            "free_variant_ended",
            "privacy_restricted",
            "constraint_filtered",
        )
    },
    "no-tools": shapes.when_sent("tools", error(404, "No endpoints found that support tool use.")),
    "no-response-format": shapes.when_sent(
        "response_format", shapes.unavailable(404, "constraint_filtered", "No endpoints found")
    ),
    "mandatory-reasoning": shapes.mandatory_reasoning,
    "error-in-200": MockReply({"error": {"code": 502, "message": "It failed"}, "choices": None}),
    "error-in-choice": MockReply(
        {"choices": [shapes.PARTIAL | {"finish_reason": "error", "error": {"code": 502}}]}
    ),
    "no-choices": MockReply({"choices": None}),
    "empty-content": completion(""),
    "reasoning-only": shapes.thinking,
    "whitespace-body": MockReply(b" \n \n"),
    "hang": MockReply(fault="hang"),
    "drop": MockReply(fault="drop"),
    "drip": MockReply(fault="drip"),
    "drip-error": MockReply(status=502, fault="drip"),
    "drip-headers": MockReply(fault="drip-headers"),
    "stream-keep-alive": MockReply(headers=shapes.STREAM, fault="drip", drops=shapes.KEEP_ALIVE),
    "stream-error": shapes.stream_error,
    "invalid-json": completion('{"actions": [{"type": "search", "query": '),
    "prose": completion("Certainly! Here is what I found."),
    "unknown-action": actions({"type": "refund"}),
    "unknown-listing": actions({"type": "checkout", "refs": ["L999999999"]}),
    "bracketed-listing": shapes.bracketed,
    "bracketed-unknown-listing": actions({"type": "checkout", "refs": ["[L999999999]"]}),
    "key-in-error": lambda call: error(
        503, f"Bad header: Bearer {call.key}", headers=shapes.retry_header(30)
    ),
    "key-in-reply": lambda call: actions({"type": "search", "query": call.key}, remark=call.key),
    "openai-no-quota": shapes.openai(429, "You exceeded your quota", None, "insufficient_quota"),
    "openai-spend-limit": shapes.openai(
        429, "No", "project_spend_limit_exceeded", "insufficient_quota"
    ),
    "openai-requests": shapes.throttled("requests", "rate_limit_exceeded", 360),
    "openai-tokens": shapes.throttled("tokens", "slow_down", 0.012),
    "openai-no-reset": shapes.openai(429, "Rate limit reached", "rate_limit_exceeded", "requests"),
    "openai-max-tokens": shapes.unsupported("max_tokens", "unsupported_parameter"),
    "openai-temperature": shapes.unsupported("temperature", "unsupported_value"),
    "openai-strict-schema": shapes.strict_schema,
    "groq-daily": lambda call: shapes.groq("day (TPD)", call.wait(578.016), {}),
    "groq-minute": lambda call: shapes.groq(
        "minute (TPM)", call.wait(7), shapes.retry_header(call.wait(7))
    ),
    "groq-output-limit": shapes.output_limit,
    "gemini-daily": shapes.gemini_quota("PerDay"),
    "gemini-minute": shapes.gemini_quota("PerMinute"),
    "gemini-expired-key": shapes.gemini(
        400, "INVALID_ARGUMENT", "API key expired. Please renew the API key."
    ),
    "gemini-no-credit": shapes.gemini(
        429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."
    ),
    "gemini-region": shapes.gemini(
        400, "FAILED_PRECONDITION", "User location is not supported for the API use."
    ),
    "anthropic-no-credit": shapes.openai(
        400, "Your credit balance is too low to access the API.", None, "invalid_request_error"
    ),
    "gemini-thinking": shapes.always_thinks,
    "gemma-system-message": shapes.no_system,
}
